"""Finds the delimiter of a text file, and whether the file is a table at all."""

import csv
import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from kotok.corpus import limits
from kotok.corpus.headings import MESSAGE_NAMES, TEXT_NAMES, fold_name, is_number, is_usual_heading
from kotok.corpus.lines import Text
from kotok.corpus.reading import Reading
from kotok.corpus.tables import HEAD_ROWS, Header, Row, count_filled, find_header
from kotok.errors import KotokError

DELIMITERS = {"\t": "tabs", ",": "commas", ";": "semicolons", "|": "bars", "^": "carets"}

_FEW_TITLE_ROWS = 3
_MANY_ROWS = 10
_NUMBERED = re.compile(r"[0-9]+[\t,;|^][^\W\d]")
# Word processors put a tab after a bullet, a clause's number or a speaker's name.
_LIST_MARK = re.compile(r"\W|[①-⑳]|\(?\w{1,3}[.)]|제\s?[0-9]+\S*|.{1,30}:")


class Shape(NamedTuple):
    """How the first lines of a file look when they are cut at one delimiter."""

    delimiter: str
    separator: str
    """What the lines are cut at. A single column may hold the delimiter, so it is not cut."""
    width: int
    header: Header | None
    first_line: int
    """The number of the header's line, or 1."""
    is_named: bool
    """Whether the header has the column that the user named, or a usual name for text."""
    rows: list[list[str]]
    """The first rows of data."""

    def fits(self, cells: Sequence[str]) -> bool:
        """Return whether `cells` is a row. Empty cells at its end do not count."""
        if len(cells) >= self.width:
            return len(cells) == self.width or not count_filled(cells[self.width :])
        return bool(cells) and not count_filled(cells)

    @property
    def regular_rows(self) -> list[list[str]]:
        return [row[: self.width] for row in self.rows if self.fits(row) and count_filled(row) > 1]

    @property
    def regularity(self) -> float:
        return sum(map(self.fits, self.rows)) / max(1, len(self.rows))

    @property
    def has_numbers(self) -> bool:
        return any(all(map(is_number, column)) for column in zip(*self.regular_rows, strict=True))

    @property
    def is_tight(self) -> bool:
        """Whether no space follows a delimiter. Prose has a space after its commas."""
        return not any(cell.startswith(" ") for row in self.regular_rows for cell in row)

    @property
    def is_spaced(self) -> bool:
        """Whether the header shows that the delimiter comes with a space, as in `id, text`."""
        cells = self.header.cells[1:] if self.header and self.delimiter != "\t" else []
        return bool(cells) and all(cell.startswith(" ") for cell in cells)

    @property
    def is_plainly_a_table(self) -> bool:
        """Whether a header names the text, and the rows could not be prose that has that word."""
        if not (self.header and self.is_named and self.width > 1 and self.rows):
            return False
        if self.header.row > _FEW_TITLE_ROWS + len(self.rows) or len(self.rows[0]) < 2:
            return False
        headings = filter(str.strip, self.header.cells)
        if all(cell.isascii() or is_usual_heading(cell) for cell in headings):
            return self.regularity >= 0.5 or self.rows[0][0].isdecimal()
        is_long = self.is_tight and len(self.regular_rows) >= _MANY_ROWS
        return self.regularity >= 0.5 and (self.has_numbers or is_long)

    @property
    def may_be_a_table(self) -> bool:
        rows = self.regular_rows
        if self.is_named and rows and self.header and self.header.row <= _FEW_TITLE_ROWS:
            return self.is_tight and self.regularity >= 0.5
        if len(rows) < max(3, 0.8 * len(self.rows)):
            return False
        if self.width == 2 and all(map(self._is_prose, rows)):
            return False
        is_regular = self.has_numbers or len(rows) >= _MANY_ROWS
        return self.delimiter == "\t" or (self.is_tight and is_regular)

    def _is_prose(self, row: list[str]) -> bool:
        """Return whether the delimiter is inside a number such as 1,000, or follows a list mark."""
        in_number = self.delimiter == "," and row[0][-1:].isdecimal() and row[1][:3].isdecimal()
        return in_number or bool(_LIST_MARK.fullmatch(row[0].strip()))


def best_shape(text: Text, declared: str | None = None) -> Shape:
    """Try each delimiter on the first lines. `declared` is the one that the file's suffix names."""
    # This limit is shared by the whole process, so never lower it.
    csv.field_size_limit(max(csv.field_size_limit(), limits.MAX_TEXT_CHARS))
    reading, head = text.reading, text.head()
    lines = [line.replace("\0", "\1").replace("\r", " ") for line in text.head_lines()]
    first = reading.delimiter or declared or "\t"
    others = [other for other in DELIMITERS if other != first and other in head]
    shapes = []
    for delimiter in [first] if reading.delimiter else [first, *others]:
        if reading.quoting is not False:
            shapes.append(_fit(lines, delimiter, csv.QUOTE_MINIMAL, reading))
        if reading.quoting is False or (delimiter == "\t" and '"' in head):
            shapes.append(_fit(lines, delimiter, csv.QUOTE_NONE, reading))
    best = max(shapes, key=_rank)
    if best.width == 1 and not (reading.delimiter or declared):
        return best._replace(delimiter=",")  # a single column is quoted as in a CSV
    if reading.delimiter or declared in (None, best.delimiter) or _overrules_suffix(best, reading):
        return best
    if best.is_tight:
        raise KotokError(
            f"{text.name} is named like a table with {DELIMITERS[first]}, but may have "
            f"{DELIMITERS[best.delimiter]}; choose with --delimiter, or delimiter= in kotok.Corpus"
        )
    return shapes[0]


def has_numbered_lines(text: Text) -> bool:
    """Return whether most lines start with a number and a delimiter, as rows with ids do."""
    lines = list(filter(str.strip, text.head_lines()))
    return sum(1 for line in lines if _NUMBERED.match(line)) >= max(3, 0.8 * len(lines))


def _rank(shape: Shape) -> tuple[bool, bool, float, int, bool]:
    is_wide = shape.width > 1
    regularity = shape.regularity if is_wide and shape.regularity > 0.6 else 0
    title_rows = shape.header.row if shape.header and regularity else 0
    return shape.is_named and is_wide, shape.is_named, regularity, -title_rows, shape.has_numbers


def _overrules_suffix(shape: Shape, reading: Reading) -> bool:
    if shape.is_named or any(column != "1" for column in reading.columns):
        return True
    has_header = shape.header and shape.header.is_sure and not reading.header
    return shape.is_tight and bool(has_header or shape.has_numbers or len(shape.regular_rows) > 4)


def _fit(lines: list[str], delimiter: str, quoting: int, reading: Reading) -> Shape:
    reader = csv.reader(lines, delimiter=delimiter, quoting=quoting)  # type: ignore[arg-type]
    head: list[Row] = []
    line_number = 1
    for cells in reader:
        if any(map(str.strip, cells)):
            head.append((line_number, cells))
        if len(head) == HEAD_ROWS:
            break
        line_number = reader.line_num + 1
    rows = [cells for _, cells in head]
    if (header := find_header(head, reading)) is None:
        width = Counter(map(len, rows)).most_common(1)[0][0] if rows else 1
        return Shape(delimiter, delimiter if width > 1 else "\x1f", width, None, 1, False, rows)

    cells, rows = header.cells, rows[header.row + 1 :]
    # R writes row numbers with no heading. Ignore the last row, which may be incomplete here.
    is_wider = (len(row) == len(cells) + 1 and row[0].isdecimal() for row in rows[:-1] or rows)
    if rows and quoting != csv.QUOTE_NONE and all(is_wider):
        cells = ["", *cells]
    # Leave out the last columns if they are empty in every row.
    width = len(cells)
    while width > 1 and not any(count_filled(row[width - 1 : width]) for row in [cells, *rows]):
        width -= 1
    names = {fold_name(name) for name in reading.columns if not name.isdecimal()}
    is_named = not (names or TEXT_NAMES | MESSAGE_NAMES).isdisjoint(map(fold_name, cells))
    separator = delimiter if len(cells) > 1 else "\x1f"
    first_line = head[header.row][0]
    return Shape(
        delimiter, separator, width, header._replace(cells=cells), first_line, is_named, rows
    )
