"""Reads the strings to forbid from a file: a plain list, or a reviewed table of `kotok vocab`."""

import contextlib
import os
import re
import warnings
from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from kotok._util.texts import check_text
from kotok.corpus.binary_tables import read_sheets
from kotok.corpus.delimited import read_delimited
from kotok.corpus.documents import Document, open_documents
from kotok.corpus.formats import document_tables
from kotok.corpus.json_text import starts_like_json
from kotok.corpus.lines import Text
from kotok.corpus.reading import Reading
from kotok.corpus.shapes import best_shape
from kotok.corpus.tables import Table
from kotok.errors import KotokError, KotokWarning, warn
from kotok.text.cells import from_cell

# The headings of the columns that are read back.
PIECE, FORBID, STRING, ROW = "piece", "forbid", "string", "row"

_YES = ("yes", "y", "x", "o", "v", "1", "true", "예", "네", "금지", "○")
_NO = ("no", "n", "0", "false", "아니오", "아니요")
_ROW_OF_TOTAL = re.compile(r"[0-9]+ of ([0-9]{1,9})")
_SPACE_MARK = re.compile("[▁▃]")
_BYTE = re.compile("<0x[0-9A-F]{2}>")
_CURE = f"write yes in the column `{FORBID}` of each row to forbid"


class _Row(NamedTuple):
    """The cells of one row, or "" for a column that the table lacks."""

    where: str
    piece: str
    mark: str
    string: str
    row_of_total: str


def read_pieces(path: str | os.PathLike[str]) -> list[str]:
    """Return the strings without repeats, as plain text with no space at either end."""
    documents = open_documents(Path(path))
    strings = dict.fromkeys(chain.from_iterable(map(_document_strings, documents)))
    strings.pop("", None)
    if not strings:
        raise KotokError(f"{path} has no string to forbid; write one string on each line")
    return list(strings)


def was_reviewed(path: Path) -> bool | None:
    """Whether someone marked or deleted rows in a table of `kotok vocab`. None for other files."""
    with contextlib.suppress(KotokError), warnings.catch_warnings():
        warnings.simplefilter("ignore", KotokWarning)
        for document in open_documents(path):
            for table in document_tables(document, (STRING,), Reading()):
                if {PIECE, STRING, ROW} <= set(table.names):
                    rows = list(_rows(table))
                    return len(rows) != _total(rows) or any(row.mark for row in rows)
    return None


def _document_strings(document: Document) -> Iterator[str]:
    reading = Reading(columns=(PIECE, STRING), header=False)
    if document.binary_format == "xlsx":
        yield from _workbook_strings(list(read_sheets(document, reading)))
        return
    text = Text(document, reading)
    if document.binary_format or "\0" in text.head() or starts_like_json(text):
        raise KotokError(f"{document.name} is not a list of strings; write one on each line")
    shape = best_shape(text)
    # In a plain list, a comma is a part of a string, and a line such as `piece` is no header.
    is_named_table = shape.is_named and shape.width > 1
    if is_named_table or document.suffix in (".csv", ".tsv") or _has_tabs_between_cells(text):
        yield from _table_strings(read_delimited(text, shape))
        return
    if any(_ROW_OF_TOTAL.search(line) and "," in line for line in text.head_lines()):
        raise _no_piece_column(document.name)
    for number, line in enumerate(chain.from_iterable(text.good_lines()), 1):
        yield _typed_string(f"{text.name}, line {number}", line)


def _has_tabs_between_cells(text: Text) -> bool:
    return any("\t" in line.strip() for line in text.head_lines())


def _workbook_strings(sheets: list[Table]) -> Iterator[str]:
    """If a sheet has the heading of the pieces, sheets without it hold something else."""
    has_any_heading = any(map(_has_heading, sheets))
    for sheet in sheets:
        if _has_heading(sheet) or not has_any_heading:
            yield from _table_strings(sheet)
        else:
            warn(f"{sheet.name} has no column headed `{PIECE}`, so it was left out")


def _has_heading(table: Table) -> bool:
    return table.find(PIECE) is not None or table.find(STRING) is not None


def _table_strings(table: Table) -> list[str]:
    if not _has_heading(table):
        if len(table.names) > 1:
            raise _no_piece_column(table.name)
        return [_typed_string(f"{table.name}, row {row}", cells[0]) for row, cells in table.rows]

    rows = list(_rows(table))
    if any(row.mark for row in rows):
        rows = _marked_rows(table.name, rows)
    else:
        _check_most_were_deleted(table.name, rows)
    strings = list(map(_row_string, rows))
    if left_out := [row for row, string in zip(rows, strings, strict=True) if not string]:
        warn(
            f"{len(left_out):,} rows hold white space, a special token or a part of a character, "
            f"and forbid nothing; the first is {left_out[0].piece!r} in {left_out[0].where}; "
            f"to forbid a text there, write it in the column `{STRING}`"
        )
    return strings


def _rows(table: Table) -> Iterator[_Row]:
    columns = [table.find(heading) for heading in (PIECE, FORBID, STRING, ROW)]
    for number, cells in table.rows:
        values = ["" if column is None else cells[column].strip() for column in columns]
        row = _Row(f"{table.name}, row {number}", *values)
        if row.row_of_total and table.find(STRING) is None:
            # The column of pieces is only for reading: CP949 turns its ▁ into ?.
            raise KotokError(
                f"{table.name} has lost its column `{STRING}`; keep all columns of `kotok vocab`"
            )
        if row.piece or row.string:
            yield row


def _marked_rows(name: str, rows: list[_Row]) -> list[_Row]:
    for row in rows:
        if row.mark and row.mark.lower() not in (*_YES, *_NO):
            raise KotokError(f"{row.where} has the mark {row.mark!r}; {_CURE}, or leave it empty")
    marked = [row for row in rows if row.mark.lower() in _YES]
    marks = {row.mark.lower() for row in marked}
    if "x" in marks and marks & {"o", "○"}:
        raise KotokError(f"{name} has both O and X, and either may mean forbid; {_CURE}")
    if not marked:
        raise KotokError(f"{name} marks no row to forbid; {_CURE}, or leave the file out")
    return marked


def _check_most_were_deleted(name: str, rows: list[_Row]) -> None:
    """Refuse a table that nobody reviewed, or from which the unwanted rows were deleted."""
    left, total = sum(bool(row.row_of_total) for row in rows), _total(rows)
    if total and left > total / 2:
        raise KotokError(
            f"{name} still has {left:,} of its {total:,} rows, and all of them would "
            f"be forbidden; {_CURE}, or delete the other rows"
        )


def _total(rows: list[_Row]) -> int:
    """Return how many rows `kotok vocab` wrote, or 0 for any other table."""
    matches = (_ROW_OF_TOTAL.fullmatch(row.row_of_total) for row in rows)
    return max((int(match[1]) for match in matches if match), default=0)


def _row_string(row: _Row) -> str:
    if row.string:
        return _checked(row.where, from_cell(row.string))
    if row.row_of_total:  # `kotok vocab` wrote this row, and found no string in its piece
        return ""
    return _typed_string(row.where, row.piece)


def _typed_string(where: str, cell: str) -> str:
    """A person may have copied the cell from the pieces of a table, or from `tokenize`."""
    if _BYTE.search(cell):
        raise KotokError(f"{where}: {cell!r} has a part of a character; write whole characters")
    return _checked(where, from_cell(_SPACE_MARK.sub(" ", cell).strip()))


def _checked(where: str, string: str) -> str:
    check_text(string, where)
    return string.strip()


def _no_piece_column(name: str) -> KotokError:
    return KotokError(
        f"{name} has several columns, and none is headed `{PIECE}`; keep the header that "
        "`kotok vocab` wrote, or write one string on each line of a .txt file"
    )
