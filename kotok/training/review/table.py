"""Writes the table of `kotok vocab`. `piece_lists.py` reads it back after a review."""

import io
import re
from collections.abc import Sequence
from typing import Any

from kotok.text.cells import as_cell, as_exact_cell, csv_text
from kotok.text.display import visible
from kotok.training.piece_lists import FORBID, PIECE, ROW, STRING
from kotok.training.review.pieces import Piece
from kotok.training.review.uses import Uses

_EXAMPLE = "example"
_WIDTHS = {PIECE: 24, "flags": 22, _EXAMPLE: 70, STRING: 24, ROW: 16}
# In a workbook, _x0041_ stands for A.
_LIKE_AN_ESCAPE = re.compile("_(?=x[0-9A-Fa-f]{4}_)")

Table = list[dict[str, str | int]]
"""The header, and then a row for each piece. A row has its cells by their headings."""


def make_table(pieces: Sequence[tuple[Piece, list[str]]], uses: Uses | None) -> Table:
    """`pieces` has each piece with its flags."""
    of_corpus = ("count", _EXAMPLE) if uses else ()
    headings = ("id", PIECE, "flags", FORBID, *of_corpus, STRING, ROW)
    table: Table = [{heading: heading for heading in headings}]
    for number, (piece, flags) in enumerate(pieces, 1):
        cells: dict[str, str | int] = {
            "id": piece.id,
            PIECE: visible(piece.shown),
            "flags": ", ".join(flags),
            FORBID: "",
            STRING: as_exact_cell(piece.string_to_forbid),
            ROW: f"{number} of {len(pieces)}",
        }
        if uses:
            cells["count"] = uses.counts[piece.id]
            cells[_EXAMPLE] = visible(uses.examples.get(piece.id, ""))
        table.append({heading: cells[heading] for heading in headings})
    return table


def as_csv(table: Table) -> bytes:
    rows = (
        [
            as_cell(str(cell)) if heading in (PIECE, _EXAMPLE) else cell
            for heading, cell in row.items()
        ]
        for row in table
    )
    return csv_text(rows).encode()


def as_workbook(table: Table) -> bytes:
    from openpyxl import Workbook
    from openpyxl.utils import get_column_letter

    workbook = Workbook(write_only=True)
    sheet = workbook.create_sheet("pieces")
    for number, heading in enumerate(table[0], 1):
        sheet.column_dimensions[get_column_letter(number)].width = _WIDTHS.get(heading, 9)
    sheet.freeze_panes = "C2"
    sheet.auto_filter.ref = f"A1:{get_column_letter(len(table[0]))}{len(table)}"
    for row in table:
        sheet.append([_workbook_cell(sheet, value) for value in row.values()])
    data = io.BytesIO()
    workbook.save(data)
    return data.getvalue()


def _workbook_cell(sheet: Any, value: str | int) -> Any:
    from openpyxl.cell import WriteOnlyCell

    if isinstance(value, int) or not value:
        return None if value == "" else value
    cell = WriteOnlyCell(sheet, _LIKE_AN_ESCAPE.sub("_x005F_", value))
    cell.data_type = "s"  # openpyxl takes =A1 for a formula, and #N/A for an error
    cell.number_format = "@"  # it stays text when someone edits it
    return cell
