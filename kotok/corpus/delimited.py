"""Reads the rows of a CSV or TSV file."""

import csv
import re
from collections.abc import Iterator, Sequence
from itertools import chain, islice
from typing import Any

from kotok.corpus.lines import BAD_BYTES, Text
from kotok.corpus.shapes import Shape
from kotok.corpus.tables import Row, Table, column_names
from kotok.errors import KotokError

_QUOTING_SAMPLE_LINES = 5000
_OPEN_QUOTE = re.compile(r'"[^"]*(?:""[^"]*)*')
_QUOTED_TSV_CELL = re.compile(r'(?<![^\t\n])"([^"]*(?:""[^"]*)*)"(?![^\t\n])')
_LETTER = re.compile(r"[^\W\d]")


def read_delimited(text: Text, shape: Shape) -> Table:
    names = column_names(text.name, shape.header, shape.width, text.reading)
    return Table(text.name, names, _checked_rows(text, shape))


def _checked_rows(text: Text, shape: Shape) -> Iterator[Row]:
    """Yield the rows below the header, and report the broken ones."""
    width, rows = shape.width, _all_rows(text, shape)
    headers = []
    if shape.header:
        _, header = next(rows, (0, []))
        # Files that were joined repeat their header, perhaps with a byte order mark.
        if len(header) > 1:
            headers = [header, [f"\ufeff{header[0]}", *header[1:]]]
    for number, cells in rows:
        if text.met_bad_bytes and BAD_BYTES in "".join(cells):
            text.report_bad_bytes(number)
            cells = []
        elif cells in headers:
            text.reading.tally.skipped["repeated headers"] += 1
            continue
        elif not shape.fits(cells):
            problem = f"should have {width} fields, but has {len(cells)}; fix that row"
            if not cells:
                problem = "has a quote that does not close properly; fix it, or give --no-quoting"
            text.reading.fault("broken", f"{text.name}, line {number} {problem}")
            cells = []
        yield number, (cells + [""] * width)[:width] if 0 < len(cells) != width else cells


def _all_rows(text: Text, shape: Shape) -> Iterator[Row]:
    # Excel ends lines with CRLF, and in a TSV it quotes exactly the cells that have a comma.
    is_like_excel = "\r\n" in text.head()
    lines = islice(chain.from_iterable(text.lines()), shape.first_line - 1, None)
    quoting, number = text.reading.quoting, shape.first_line
    if quoting is None and shape.delimiter == "\t":
        # Both ways of reading a TSV agree up to its first quote.
        for line in lines:
            if '"' in line:
                sample = [line, *islice(lines, _QUOTING_SAMPLE_LINES)]
                quoting = _tsv_has_quoting(text, shape, sample, number, is_like_excel)
                yield from _parse(text, shape, chain(sample, lines), number, quoting)
                return
            is_like_excel = is_like_excel and "," not in line
            if line.strip(" "):
                yield number, line.split(shape.separator)
            number += 1
    yield from _parse(text, shape, lines, number, quoting is not False)


def _parse(
    text: Text, shape: Shape, lines: Iterator[str], number: int, quoting: bool
) -> Iterator[Row]:
    """Yield the rows of `lines`, which start at line `number`. A bad quote gives no cells."""
    text.reading.facts["quotes"] = "enclose cells" if quoting else "are text"
    taken: list[str] = []  # the lines of the current row

    def feed(lines: Iterator[str]) -> Iterator[str]:
        for line in lines:
            taken.append(line)
            yield f"{line}\n"

    style: Any = csv.QUOTE_MINIMAL if quoting else csv.QUOTE_NONE
    reader = csv.reader(
        feed(lines),
        delimiter=shape.separator,
        quoting=style,
        skipinitialspace=shape.is_spaced,
        strict=True,
    )
    while True:
        try:
            cells = next(reader)
        except StopIteration:
            return
        except csv.Error:
            cells = []
        if len(taken) > 1 and not shape.fits(cells):
            # An open quote ran over other rows. The last of them may start a quoted cell itself.
            last = taken.pop()
            for line in taken:
                yield from _parse(text, shape, iter([line]), number, quoting)
                number += 1
            reader = csv.reader(feed(chain([last], lines)), reader.dialect)
        else:
            if len(taken) > 1:
                _warn_of_rows_in_cell(text, shape, taken, number)
            if taken[0].strip(" "):
                yield number, cells or _split_plainly(taken[0], shape, quoting)
            number += len(taken)
        taken.clear()


def _split_plainly(line: str, shape: Shape, quoting: bool) -> list[str]:
    """Split a line that `csv` refuses for a CR or a quote in its text, as in `1,"앞" 뒤`."""
    cells = line.split(shape.separator)
    return [] if quoting and any(map(_OPEN_QUOTE.fullmatch, cells)) else cells


def _warn_of_rows_in_cell(text: Text, shape: Shape, lines: Sequence[str], number: int) -> None:
    rows = (line.split(shape.separator) for line in lines)
    if all(len(cells) >= max(2, shape.width) and cells[0].isdecimal() for cells in rows):
        text.reading.tally.warn_once(
            "quote",
            f"{text.name}, line {number}: a quoted cell holds what look like "
            f"{len(lines) - 1:,} more rows; if the quote is a mistake, remove it",
        )


def _tsv_has_quoting(
    text: Text, shape: Shape, lines: list[str], number: int, is_like_excel: bool
) -> bool:
    """Decide for the whole file, from the `lines` that start at its first quote, in line `number`.

    A spreadsheet or a CSV library encloses some cells in quotes. Many data sets never do, and
    their quotes are part of the text.
    """
    sample = "\n".join(lines)
    quoted, outside = _QUOTED_TSV_CELL.findall(sample), _QUOTED_TSV_CELL.sub("", sample)
    rows_if_text = [line.split(shape.separator) for line in lines if line.strip(" ")]
    lines_if_quoted = _QUOTED_TSV_CELL.sub("cell", sample).split("\n")
    rows_if_quoted = [line.split(shape.separator) for line in lines_if_quoted if line.strip(" ")]
    broken_if_text = sum(not shape.fits(cells) for cells in rows_if_text)
    broken_if_quoted = sum(not shape.fits(cells) for cells in rows_if_quoted)
    if broken_if_text != broken_if_quoted:
        return broken_if_quoted < broken_if_text
    if '"' in outside:  # a writer that quotes leaves no quote in an unquoted cell
        return False
    quotes_all = number == shape.first_line and sample[0] == '"' and not _LETTER.search(outside)
    if quotes_all or any('""' in cell for cell in quoted):
        return True
    if any("\n" in cell or "\t" in cell for cell in quoted):
        raise KotokError(
            f"cannot tell whether the quotes in {text.name} enclose cells or are part of the text; "
            "give --quoting or --no-quoting, or quoting= in kotok.Corpus"
        )
    return is_like_excel and all("," in cell for cell in quoted) and "," not in outside
