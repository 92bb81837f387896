"""Finds the header of a table, below any title."""

import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

HEAD_ROWS = 200

_MAX_TITLE_ROWS = 30
_NUMBER = re.compile(r"[-+]?[\d.,:/ -]*\d%?")
_LABEL = re.compile(r"(\S{1,30}( \S{1,30}){0,2}(?<![.!?]))?")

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


def fold_name(name: str) -> str:
    """Return a form of `name` for comparing, which ignores letter case and extra spaces."""
    return " ".join(unicodedata.normalize("NFC", name).casefold().replace("\ufeff", "").split())


def is_number(cell: str) -> bool:
    return len(cell) < 40 and bool(_NUMBER.fullmatch(cell.strip()))


def count_filled(cells: Sequence[str]) -> int:
    return sum(1 for cell in cells if cell.strip())


def find_header(head: Sequence[list[str]], known: Collection[str]) -> int | None:
    """Return the index of the header in `head`, the first rows that are not blank.

    `known` are the names that a header is likely to have, in the form that `fold_name` returns.
    """
    if not head:
        return None
    usual = Counter(map(count_filled, head[len(head) // 2 :])).most_common(1)[0][0]
    top = head[:_MAX_TITLE_ROWS]
    # The first cell always counts, because a data frame's index has no heading.
    full = (index for index, row in enumerate(top) if 1 + count_filled(row[1:]) >= usual)
    first_full = next(full, 0)
    named = [
        index for index, row in enumerate(top) if any(fold_name(cell) in known for cell in row)
    ]
    is_header = _is_like_header(head[first_full], head[first_full + 1 :])
    for index in sorted(named, key=lambda index: count_filled(head[index]) < min(2, usual)):
        if index < first_full and is_header:  # a known name such as 내용 can start a title too
            continue
        if index <= first_full or _is_like_header(head[index], head[index + 1 :]):
            return index
    # A row with most of its cells filled is data, and so are the rows after it.
    follows_data = any(count_filled(row) > max(1, usual / 2) for row in head[:first_full])
    return first_full if is_header and not follows_data else None


def column_names(header: list[str] | None, width: int) -> list[str]:
    cells = ((header or []) + [""] * width)[:width]
    return [cell.strip() or str(number) for number, cell in enumerate(cells, 1)]


def _is_like_header(row: list[str], below: Sequence[list[str]]) -> bool:
    cells = [cell.strip() for cell in row]
    # pandas gives its index no heading, and gives an unnamed column the heading 0.
    if cells == ["0"] or (cells[0] == "" and [other[0] for other in below[:2]] == ["0", "1"]):
        return True
    if not all(_LABEL.fullmatch(cell) and not is_number(cell) for cell in cells):
        return False
    if count_filled(cells) == 1:
        # A single word is a heading only if most rows below it are sentences.
        is_word = len("".join(cells).split()) == 1
        sentences = [other for other in below if " " in "".join(other).strip()]
        return is_word and len(sentences) > len(below) / 2
    # A value may be repeated further down its column, but a heading is not.
    pairs = (pair for other in below for pair in zip(cells, other, strict=False))
    return not any(cell and cell == other.strip() for cell, other in pairs)
