"""Finds the header of a table, below any title."""

import reprlib
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from kotok.corpus import headings
from kotok.corpus.headings import KNOWN_NAMES, fold_name, is_number
from kotok.corpus.reading import Reading
from kotok.errors import KotokError

HEAD_ROWS = 200
_MAX_TITLE_ROWS = 30

Row = tuple[int, list[str]]
"""The number of the line where a row starts, and its cells. A skipped row has no cells."""


class Table(NamedTuple):
    """A delimited file, or a sheet of a workbook. Its rows can be read only once."""

    name: str
    names: list[str]
    """The heading of each column, or its number if it has no heading."""
    rows: Iterator[Row]

    def find(self, name: str) -> int | None:
        """Return the index of the column with this heading, or else this number."""
        for names in (self.names, list(map(fold_name, self.names))):
            for index, heading in enumerate(names):
                if heading in (name, fold_name(name)):
                    return index
        is_number = name.isascii() and name.isdecimal() and len(name) < 9
        return int(name) - 1 if is_number and 1 <= int(name) <= len(self.names) else None


class Header(NamedTuple):
    """The row that is the header, or may be. A table that surely has none has no `Header`."""

    row: int
    """An index into the first rows, which is also the number of title rows."""
    cells: list[str]
    is_sure: bool


def count_filled(cells: Sequence[str]) -> int:
    return len(list(filter(str.strip, cells)))


def find_header(head: Sequence[Row], reading: Reading) -> Header | None:
    """Look in `head`, the first rows that are not blank."""
    rows = [cells for _, cells in head]
    if not rows:
        return None
    usual = Counter(map(count_filled, rows[len(rows) // 2 :])).most_common(1)[0][0]
    top = range(min(len(rows), _MAX_TITLE_ROWS))
    # A title has fewer cells. The first cell always counts: a data frame's index has no heading.
    full = [index for index in top if 1 + count_filled(rows[index][1:]) >= usual] or [0]
    asked = {fold_name(column) for column in reading.columns if not column.isdecimal()}
    for index in (*full, *top) if asked else ():
        if asked.intersection(map(fold_name, rows[index])):
            return Header(index, rows[index], True)
    if reading.header is False:
        return None

    first = full[0]
    verdict = _is_header(rows[first], rows[first + 1 :])
    # A title can be as wide as the table, and a header can be narrower than the rows below it.
    for index in () if verdict else top:
        cells = list(filter(str.strip, rows[index]))
        if index != first and len(cells[0]) < 30 and KNOWN_NAMES.issuperset(map(fold_name, cells)):
            follows_gap = index == 0 or head[index][0] > head[index - 1][0] + 1
            is_sure = bool(reading.header) or follows_gap or len(cells) > 1
            if is_sure or index in full:
                return Header(index, rows[index], is_sure)
    if reading.header:
        return Header(first, rows[first], True)
    # A row with most of its cells filled is data, and so are the rows after it.
    follows_data = any(count_filled(row) > max(1, usual / 2) for row in rows[:first])
    if verdict is False or (follows_data and KNOWN_NAMES.isdisjoint(map(fold_name, rows[first]))):
        return None
    return Header(first, rows[first], bool(verdict))


def column_names(table: str, header: Header | None, width: int, reading: Reading) -> list[str]:
    """Return `Table.names`, and report the header. Ask the user if the header is not sure."""
    if header is None:
        reading.facts["header"] = "none"
        if reading.header is None:
            reading.note_once(
                "header", f"{table} seems to have no header; if it has, give --header"
            )
        return [str(number) for number in range(1, width + 1)]
    if not header.is_sure:
        raise KotokError(
            f"cannot tell whether the row {reprlib.repr(header.cells)} of {table} is a header; "
            "give --header or --no-header, or header= in kotok.Corpus"
        )
    reading.tally.skipped["above a header"] += header.row
    cells = (header.cells + [""] * width)[:width]
    names = [cell.strip() or str(number) for number, cell in enumerate(cells, 1)]
    reading.facts["header"] = ", ".join(names)
    return names


def _is_header(row: list[str], below: Sequence[list[str]]) -> bool | None:
    """Return None if the row may as well be data."""
    # pandas gives its index no heading, and gives an unnamed column the heading 0.
    if not row[0] and [other[0] for other in below[:2]] == ["0", "1"]:
        return True
    if row == ["0"]:
        return True if sum(" " in other[0] for other in below) > len(below) * 0.9 else None
    columns = {
        cell.strip(): [other[index].strip() for other in below if index < len(other)]
        for index, cell in enumerate(row)
        if cell.strip()
    }
    known = sum(fold_name(cell) in KNOWN_NAMES for cell in columns)
    # A heading is not a number, and does not come again in its column.
    if any(is_number(cell) or cell in values for cell, values in columns.items()):
        return None if known == 1 else known > 1
    if known:
        return True
    is_over_numbers = len(columns) > 1 and any(map(_are_numbers, columns.values()))
    if not all(map(headings.may_be_heading, columns)):
        return None if is_over_numbers else False
    if len(columns) > 1:
        is_english = all(cell.isascii() for cell in columns)
        is_over_korean = any(headings.HANGUL.search("".join(other)) for other in below)
        is_usual = all(map(headings.is_usual_heading, columns))
        return is_over_numbers or is_usual or (is_english and is_over_korean) or None
    ((cell, values),) = columns.items()
    if " " not in cell and headings.is_usual_heading(cell):
        return True
    is_over_sentences = sum(" " in value for value in values) > len(values) / 2
    return None if " " not in cell and is_over_sentences else False


def _are_numbers(values: Sequence[str]) -> bool:
    return any(values) and all(map(is_number, filter(None, values)))
