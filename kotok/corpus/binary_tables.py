"""Reads Excel workbooks and Parquet files."""

import warnings
from collections.abc import Collection, Iterator
from itertools import chain, islice
from typing import Any

from kotok._util.extras import require
from kotok.corpus.documents import Document, explain_read_errors
from kotok.corpus.tables import HEAD_ROWS, Row, Table, column_names, count_filled, find_header
from kotok.corpus.tally import Reading


def read_sheets(document: Document, known: Collection[str], reading: Reading) -> Iterator[Table]:
    """Yield each visible sheet that is not empty."""
    import openpyxl

    with explain_read_errors(document.name), warnings.catch_warnings():
        warnings.simplefilter("ignore")  # openpyxl warns of styles and extensions that it drops
        workbook = openpyxl.load_workbook(document.stream, read_only=True, data_only=True)
    for sheet in workbook.worksheets:
        rows = _read_sheet_rows(document, sheet)
        if not (head := list(islice(rows, HEAD_ROWS))):
            continue
        if sheet.sheet_state != "visible":
            reading.tally.skipped["hidden sheets"] += 1
            continue
        header_index = find_header([cells for _, cells in head], known)
        reading.tally.skipped["above a header"] += header_index or 0
        head = head[header_index:]
        width = max(len(cells) for _, cells in head)
        header = None if header_index is None else head.pop(0)[1]
        padded = _pad_rows(chain(head, rows), width)
        yield Table(f"{document.name}, sheet {sheet.title}", column_names(header, width), padded)


def read_parquet(document: Document) -> Iterator[dict[str, Any]]:
    library = require("pyarrow.parquet", document.name)
    with explain_read_errors(document.name):
        file = library.ParquetFile(document.stream)
        for batch in file.iter_batches(batch_size=256, use_threads=False):
            yield from batch.to_pylist()
            document.on_read()


def _read_sheet_rows(document: Document, sheet: Any) -> Iterator[Row]:
    from openpyxl.utils.escape import unescape

    sheet.reset_dimensions()  # some programs record a wrong size, and rows would be left out
    with explain_read_errors(document.name):
        for number, values in enumerate(sheet.iter_rows(values_only=True), 1):
            cells = ["" if value is None else str(value) for value in values]
            # Excel escapes a CR as _x000D_.
            cells = [unescape(cell).replace("\r\n", "\n") for cell in cells]
            if count_filled(cells):
                yield number, cells


def _pad_rows(rows: Iterator[Row], width: int) -> Iterator[Row]:
    for number, cells in rows:
        yield number, (cells + [""] * width)[:width]
