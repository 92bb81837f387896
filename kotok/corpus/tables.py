"""Finds the header of a table, below any title."""

import reprlib
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from kotok.corpus.headings import (
    HANGUL,
    KNOWN_NAMES,
    TEXT_NAMES,
    ends_like_sentence,
    fold_name,
    is_label,
    is_number,
    is_usual_heading,
    may_be_heading,
)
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
    """Look in `head`, the first rows that are not blank. A column that the user named wins."""
    rows = [cells for _, cells in head]
    if not rows:
        return None
    usual = Counter(map(count_filled, rows[len(rows) // 2 :])).most_common(1)[0][0]
    top = rows[:_MAX_TITLE_ROWS]
    # A title has fewer cells. The first cell always counts: a data frame's index has no heading.
    first = next((index for index, row in enumerate(top) if 1 + count_filled(row[1:]) >= usual), 0)
    asked = {fold_name(column) for column in reading.columns if not column.isdecimal()}
    verdict = reading.header is not False and _is_header(rows[first], rows[first + 1 :])
    is_decided = verdict or reading.header is False
    # A header can be narrower than the rows below it, and a title can be as wide as they are.
    for index in range(first, -1, -1):
        names = set(map(fold_name, rows[index])) - {""}
        if names & asked or (index < first and not is_decided and names <= KNOWN_NAMES):
            return Header(index, rows[index], True)
    if (asked or not is_decided) and (header := _header_below_wide_title(head, first, asked)):
        return header._replace(is_sure=header.is_sure or bool(reading.header))
    # A row with most of its cells filled is data, and so are the rows after it.
    follows_data = any(count_filled(row) > max(1, usual / 2) for row in rows[:first])
    if follows_data and KNOWN_NAMES.isdisjoint(map(fold_name, rows[first])):
        verdict = False
    if verdict is False and not reading.header:
        return None
    return Header(first, rows[first], bool(verdict or reading.header))


def column_names(table: str, header: Header | None, width: int, reading: Reading) -> list[str]:
    """Return `Table.names`, and report the header. Ask the user if the header is not sure."""
    if header is None:
        reading.facts.setdefault("header", "none")
        if reading.header is None:
            note = f"{table} seems to have no header; if it has, give --header"
            reading.note_once("no header", note)
        return [str(number) for number in range(1, width + 1)]
    if not header.is_sure:
        raise KotokError(
            f"cannot tell whether the row {reprlib.repr(header.cells)} of {table} is a header; "
            "give --header or --no-header, or header= in kotok.Corpus"
        )
    is_guess = reading.header is None and KNOWN_NAMES.isdisjoint(map(fold_name, header.cells))
    if is_guess and all(map(str.isdecimal, reading.columns)):
        note = f"{table} seems to have the header {reprlib.repr(header.cells)}"
        reading.note_once("header", f"{note}; if it has not, give --no-header")
    reading.tally.skipped["above a header"] += header.row
    cells = (header.cells + [""] * width)[:width]
    names = [cell.strip() or str(number) for number, cell in enumerate(cells, 1)]
    reading.facts.setdefault("header", ", ".join(names))
    return names


def _header_below_wide_title(head: Sequence[Row], first: int, asked: set[str]) -> Header | None:
    """Such a header must have the user's column, or only known names and no sentence above."""
    for index in range(first + 1, min(len(head), _MAX_TITLE_ROWS)):
        (line_above, above), (line, row) = head[index - 1 : index + 1]
        if not asked and any(map(ends_like_sentence, above)):
            break
        names = set(map(fold_name, row)) - {""}
        if not (names & asked if asked else names <= KNOWN_NAMES):
            continue
        below = [cells for _, cells in head[index + 1 :]]
        if len(names) > 1 and _is_header(row, below):
            return Header(index, row, True)
        if len(names) == 1 and _are_phrases(["".join(cells) for cells in below]):
            return Header(index, row, bool(asked) or line > line_above + 1)
    return None


def _is_header(row: list[str], below: Sequence[list[str]]) -> bool | None:
    """Return None if the row may as well be data."""
    # pandas and R give row numbers no heading, and pandas numbers the columns that have no name.
    if not row[0] and [other[0] for other in below[:2]] in (["0", "1"], ["1", "2"]):
        return True
    columns = {
        cell.strip(): [other[index].strip() for other in below if index < len(other)]
        for index, cell in enumerate(row)
        if cell.strip()
    }
    over_phrases = [cell for cell, values in columns.items() if _are_phrases(values)]
    if over_phrases and row == [str(number) for number in range(len(row))]:
        return True

    known = sum(fold_name(cell) in KNOWN_NAMES for cell in columns)
    has_sentence = any(" " in cell and ends_like_sentence(cell) for cell in columns)
    if any(is_number(cell) or is_label(cell) or cell in columns[cell] for cell in columns):
        if has_sentence or not known:
            return False
        return known > 1 or any(fold_name(cell) in TEXT_NAMES for cell in over_phrases) or None
    is_over_numbers = len(columns) > 1 and any(map(_are_numbers, columns.values()))
    # A survey's header has its questions.
    if known > 1 or (known and (is_over_numbers or not has_sentence)):
        return True
    if not all(map(may_be_heading, columns)):
        return None if is_over_numbers else False
    is_word_over_phrases = any(" " not in cell for cell in over_phrases)
    is_usual = all(map(is_usual_heading, columns))
    if len(columns) == 1:
        if is_usual and " " not in "".join(columns):
            return True
        return None if is_usual or is_word_over_phrases else False
    is_english = "".join(columns).isascii() and HANGUL.search(str(below)) is not None
    return is_over_numbers or is_word_over_phrases or is_english or is_usual or None


def _are_phrases(values: Sequence[str]) -> bool:
    return sum(" " in value.strip() for value in values) > len(values) / 2


def _are_numbers(values: Sequence[str]) -> bool:
    return any(values) and all(map(is_number, filter(None, values)))
