"""Reads Excel workbooks and Parquet files."""

import warnings
from collections.abc import Iterator
from itertools import chain, islice
from typing import Any

from kotok._util.extras import require
from kotok.corpus.documents import BadDocument, Document, explain_read_errors
from kotok.corpus.leaves import check_text
from kotok.corpus.reading import Reading
from kotok.corpus.tables import HEAD_ROWS, Row, Table, column_names, count_filled, find_header
from kotok.corpus.text_column import pass_over


def read_sheets(document: Document, reading: Reading) -> Iterator[Table]:
    """Yield each visible sheet that is not empty."""
    with explain_read_errors(document.name), warnings.catch_warnings():
        warnings.simplefilter("ignore")  # openpyxl warns of styles and extensions that it drops
        sheets = _open_workbook(document).worksheets
    if not sheets:
        message = "has no sheet, or is in the Strict Open XML format; save it as a usual workbook"
        raise BadDocument(f"{document.name} {message}")
    for sheet in sheets:
        name = f"{document.name}, sheet {sheet.title}"
        rows = _sheet_rows(name, sheet, reading)
        if sheet.sheet_state != "visible":
            reading.tally.skipped["hidden sheets"] += any(rows)
        elif head := list(islice(rows, HEAD_ROWS)):
            header = find_header(head, reading)
            width = max(len(cells) for _, cells in head[header.row if header else 0 :])
            data = chain(head[header.row + 1 if header else 0 :], rows)
            names = column_names(name, header, width, reading)
            yield Table(name, names, _with_width(name, data, width, reading))


def read_parquet(document: Document) -> Iterator[dict[str, Any]]:
    """Yield the strings of each row. Other types, such as times, may have no Python value."""
    library = require("pyarrow.parquet", document.name)
    with explain_read_errors(document.name):
        file = library.ParquetFile(document.stream)
        paths = [column.path for column in file.schema if column.physical_type == "BYTE_ARRAY"]
        if not paths:
            raise BadDocument(f"{document.name} has no column of strings; leave it out")
        # A map can only be read whole, and converting maps slows down every other column.
        paths = [path for path in paths if not path.endswith(".key_value.key")]
        maps = "strict" if any(".key_value." in path for path in paths) else None
        paths = [path.partition(".key_value.")[0] for path in paths]
        for batch in file.iter_batches(batch_size=256, columns=paths, use_threads=False):
            yield from batch.to_pylist(maps_as_pydicts=maps)
            document.on_read()


def _with_width(name: str, rows: Iterator[Row], width: int, reading: Reading) -> Iterator[Row]:
    for number, cells in rows:
        pass_over(name, "later columns", cells[width:], reading)
        yield number, (cells + [""] * width)[:width]


def _open_workbook(document: Document) -> Any:
    from openpyxl.cell.text import Text
    from openpyxl.reader.excel import ExcelReader
    from openpyxl.xml.constants import SHARED_STRINGS, SHEET_MAIN_NS
    from openpyxl.xml.functions import iterparse

    class KeepsEscapes(ExcelReader):
        """openpyxl undoes only `_x005F_`, and then a written `_x1080_` looks like an escape."""

        def read_strings(self: Any) -> None:
            if part := self.package.find(SHARED_STRINGS):
                for _, node in iterparse(self.archive.open(part.PartName[1:])):
                    if node.tag == f"{{{SHEET_MAIN_NS}}}si":
                        text: Any = Text.from_tree(node)
                        self.shared_strings.append(text.content)
                        node.clear()

    reader = KeepsEscapes(document.stream, read_only=True, data_only=True)
    reader.read()
    return reader.wb


def _sheet_rows(name: str, sheet: Any, reading: Reading) -> Iterator[Row]:
    from openpyxl.utils.escape import unescape

    sheet.reset_dimensions()  # some programs record a wrong size, and rows would be left out
    with explain_read_errors(name):
        for number, values in enumerate(sheet.iter_rows(values_only=True), 1):
            cells = ["" if value is None else str(value) for value in values]
            for index, cell in enumerate(cells):
                if "_x" in cell:  # Excel escapes a CR as _x000D_, and an emoji as its two halves
                    halves = unescape(cell).encode("utf-16", "surrogatepass")
                    cell = halves.decode("utf-16", "surrogatepass")
                    cell = check_text(f"{name}, row {number}", cell, reading)
                cells[index] = cell.replace("\r\n", "\n")
            if count_filled(cells):
                yield number, cells
