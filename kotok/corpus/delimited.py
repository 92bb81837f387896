"""Reads CSV and TSV files with any delimiter, whether their quotes are quoting or only text."""

import contextlib
import csv
import re
from collections import Counter, deque
from collections.abc import Collection, Iterator, Sequence
from itertools import chain, islice
from typing import NamedTuple

from kotok.corpus import limits, tables
from kotok.corpus.encodings import BAD_BYTES
from kotok.corpus.lines import Text
from kotok.corpus.tables import HEAD_ROWS, Row, Table

_DELIMITERS = "\t,;|^"
# After a quote that never closed, each row that it covered may look ahead only this many lines.
_LINES_AFTER_FAILURE = 50
_NUMBERED = re.compile(rf"[0-9]+[{_DELIMITERS}][^\W\d]")
# Word processors put a tab after a bullet, a clause's number or a speaker's name.
_LIST_MARK = re.compile(r"\W|[①-⑳]|\(?\w{1,3}[.)]|제\s?[0-9]+\S*|.{1,30}:")
_MAX_TITLE_LINES = 3
_QUOTED = re.compile(r'"[^"]*(?:""[^"]*)*"')
_OPEN_QUOTE = re.compile(r'"[^"]*(?:""[^"]*)*')


class Shape(NamedTuple):
    """The delimiter, width and header of a table, as guessed from its first rows."""

    delimiter: str
    width: int
    header: list[str] | None
    first_line: int
    """How many lines come before the data."""
    is_named: bool
    """Whether the header has one of the known names."""
    regularity: float
    """The share of the first rows that have this width."""
    rows: list[list[str]]
    """The first rows of data."""
    is_numbered: bool = False
    """Whether most lines start with a number and a delimiter."""

    @property
    def is_surely_a_table(self) -> bool:
        """Whether the content alone shows a table. Prose has commas too, but less regularly."""
        if self.is_numbered:
            return True
        if self.width < 2 or not self.rows:
            return False
        if self.is_named and self.first_line <= _MAX_TITLE_LINES + len(self.rows):
            starts_with_id = len(self.rows[0]) > 1 and self.rows[0][0].isdecimal()
            if self.regularity >= 0.5 or starts_with_id:
                return True
        rows = [row for row in self.rows if len(row) == self.width and tables.count_filled(row) > 1]
        if len(rows) < max(3, 0.8 * len(self.rows)):
            return False
        if self.width == 2 and all(map(self._is_prose, rows)):
            return False
        has_numbers = any(all(map(tables.is_number, column)) for column in zip(*rows, strict=True))
        is_tight = not any(cell.startswith(" ") for row in rows for cell in row)
        return self.delimiter == "\t" or (is_tight and (has_numbers or len(rows) >= 10))

    def _is_prose(self, row: list[str]) -> bool:
        """Return whether the delimiter is inside a number such as 1,000, or follows a list mark."""
        in_number = self.delimiter == "," and row[0][-1:].isdecimal() and row[1][:3].isdecimal()
        return in_number or bool(_LIST_MARK.fullmatch(row[0].strip()))


def guess_shape(text: Text, known: Collection[str]) -> Shape:
    """Try each delimiter on the first lines, and return the shape that fits best."""
    # This limit is shared by the whole process, so never lower it.
    csv.field_size_limit(max(csv.field_size_limit(), limits.MAX_TEXT_CHARS))
    lines = [line.replace("\0", "\1").replace("\r", " ") for line in text.head_lines()]
    shapes = [_fit_shape(lines, delimiter, csv.QUOTE_MINIMAL, known) for delimiter in _DELIMITERS]
    shapes.insert(0, _fit_shape(lines, "\t", csv.QUOTE_NONE, known))
    best = max(shapes, key=_rank_shape)
    numbered = sum(1 for line in lines if _NUMBERED.match(line))
    return best._replace(is_numbered=numbered >= max(3, 0.8 * tables.count_filled(lines)))


def read_delimited(text: Text, shape: Shape) -> Table:
    return Table(
        text.name, tables.column_names(shape.header, shape.width), iter(_Rows(text, shape))
    )


def _rank_shape(shape: Shape) -> tuple[bool, bool, float]:
    regularity = shape.regularity if shape.width > 1 and shape.regularity > 0.6 else 0
    return shape.is_named and shape.width > 1, shape.is_named, regularity


def _fit_shape(lines: list[str], delimiter: str, quoting: int, known: Collection[str]) -> Shape:
    reader = csv.reader(lines, delimiter=delimiter, quoting=quoting)  # type: ignore[arg-type]
    head = list(
        islice(((reader.line_num, row) for row in reader if tables.count_filled(row)), HEAD_ROWS)
    )
    rows = [row for _, row in head]
    header_index = tables.find_header(rows, known)
    if header_index is None:
        header, first_line = None, 0
        width = Counter(map(len, rows)).most_common(1)[0][0] if rows else 1
    else:
        first_line, header = head[header_index]
        rows = rows[header_index + 1 :]
        # R writes row numbers with no heading. Ignore the last row, which may be incomplete here.
        is_wider = (len(row) == len(header) + 1 and row[0].isdecimal() for row in rows[:-1] or rows)
        if rows and quoting != csv.QUOTE_NONE and all(is_wider):
            header = ["", *header]
        # Leave out the last columns if they are empty in every row.
        width, all_rows = len(header), [header, *rows]
        while width > 1 and not any(
            tables.count_filled(row[width - 1 : width]) for row in all_rows
        ):
            width -= 1
    regular = sum(1 for row in rows if len(row) >= width and not tables.count_filled(row[width:]))
    is_named = any(tables.fold_name(cell) in known for cell in header or ())
    return Shape(delimiter, width, header, first_line, is_named, regular / max(1, len(rows)), rows)


class _Rows:
    """Splits the lines below the header into rows, and reports the broken rows."""

    def __init__(self, text: Text, shape: Shape) -> None:
        self._text, self._delimiter, self._width = text, shape.delimiter, shape.width
        head = [line for line in text.head_lines()[: shape.first_line or 1] if line.strip()]
        if shape.header:
            title_lines = [line for line in head[:-1] if line.strip(_DELIMITERS + ' "')]
            text.reading.tally.skipped["above a header"] += len(title_lines)
        self._quotes_everything = shape.width == 1 or all(line[0] == '"' for line in head[-1:])
        numbered = enumerate(chain.from_iterable(text.lines()), 1)
        self._lines = islice(numbered, shape.first_line, None)
        # Lines that were read ahead, in case a quoted cell continues in them.
        self._ahead: deque[tuple[int, str]] = deque()
        self._failed_at = 0

    def __iter__(self) -> Iterator[Row]:
        text, width = self._text, self._width
        while numbered_line := (self._ahead.popleft() if self._ahead else next(self._lines, None)):
            number, line = numbered_line
            cells = line.split(self._delimiter) if width > 1 else [line]
            if not line.strip(" "):
                continue
            if not tables.count_filled(cells):
                cells = [""] * width
            if '"' in line:
                cells = self._split_with_quotes(number, line, cells)
            if any(BAD_BYTES in cell for cell in cells):
                text.report_bad_bytes(number)
            elif self._fits(cells):
                yield number, cells[:width]
                continue
            else:
                problem = f"should have {width} fields, but has {len(cells)}"
                if not cells:
                    problem = "has a quote that does not close properly"
                text.reading.fault("broken", f"{text.name}, line {number} {problem}; fix that row")
            yield number, []

    def _fits(self, cells: Sequence[str]) -> bool:
        return len(cells) >= self._width and not tables.count_filled(cells[self._width :])

    def _split_with_quotes(self, number: int, line: str, plain: list[str]) -> list[str]:
        """Return the cells of a line that has a quote. `plain` is the line split with no quoting.

        A TSV file from a spreadsheet uses quoting. A published data set often does not, and its
        quotes are part of the text ("stray").
        """
        may_be_stray = self._delimiter == "\t" and self._fits(plain)
        is_open = any(map(_OPEN_QUOTE.fullmatch, plain))
        if may_be_stray and not (is_open and self._quote_is_real(line, plain)):
            return list(map(self._unquote, plain))
        max_lines = _LINES_AFTER_FAILURE if number < self._failed_at else None
        lines = islice(self._look_ahead(line), max_lines)
        reader = csv.reader(lines, delimiter=self._delimiter, strict=True)
        try:
            cells = next(reader)
        except csv.Error:
            cells = []
        if cells and self._fits(cells):
            inside = [self._ahead.popleft()[1] for _ in range(reader.line_num - 1)]
            if inside and all(map(self._is_numbered_row, (line, *inside))):
                self._text.reading.tally.warn_once(
                    "quote",
                    f"{self._text.name}, line {number}: a quoted cell holds what look like "
                    f"{len(inside):,} more rows; if the quote is a mistake, remove it",
                )
            return cells
        self._failed_at = max(self._failed_at, number + reader.line_num)
        if may_be_stray or (self._fits(plain) and not is_open):
            return list(map(self._unquote, plain))
        return cells

    def _is_numbered_row(self, line: str) -> bool:
        cells = line.split(self._delimiter)
        return len(cells) >= max(2, self._width) and cells[0].isdecimal()

    def _unquote(self, cell: str) -> str:
        # Excel quotes only a cell with a quote or a comma, so the quotes of "좋다" are text.
        if _QUOTED.fullmatch(cell) and (self._quotes_everything or '""' in cell or "," in cell):
            return cell[1:-1].replace('""', '"')
        return cell

    def _quote_is_real(self, line: str, plain: list[str]) -> bool:
        """Return whether an open quote starts a quoted cell, and is not just text.

        A real quote closes after a tab in this line, or the next line is not a row by itself.
        """
        with contextlib.suppress(csv.Error):
            return len(next(csv.reader([line], delimiter="\t", strict=True))) >= self._width
        following = next(filter(str.strip, islice(self._look_ahead(""), 1, None)), None)
        if following is None:
            return False
        cells = following.split(self._delimiter)
        lacks_id = plain[0].isdecimal() and not cells[0].isdecimal()
        return self._width == 1 or lacks_id or not self._fits(cells)

    def _look_ahead(self, line: str) -> Iterator[str]:
        """Yield `line` and the lines after it, and keep those lines to be read again."""
        yield f"{line}\n"
        size = 0
        for _, later in self._ahead:
            size += len(later)
            yield f"{later}\n"
        while size <= limits.MAX_TEXT_CHARS and (numbered_line := next(self._lines, None)):
            self._ahead.append(numbered_line)
            size += len(numbered_line[1]) + 100  # a line's overhead in memory
            yield f"{numbered_line[1]}\n"
