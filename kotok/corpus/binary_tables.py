"""Excel workbooks and Parquet files."""

import contextlib
import warnings
from collections.abc import Collection, Iterator
from itertools import chain, islice
from typing import Any

from kotok._util.extras import require
from kotok.corpus.documents import BadDocument, Document
from kotok.corpus.tables import HEAD_ROWS, Row, Table, column_names, filled, find_header
from kotok.corpus.tally import Reading
from kotok.errors import KotokError, one_line

_PARQUET_BATCH_ROWS = 256


def read_sheets(document: Document, known: Collection[str], reading: Reading) -> Iterator[Table]:
    """Yield each visible sheet that is not empty."""
    import openpyxl

    with _parsing(document), warnings.catch_warnings():
        warnings.simplefilter("ignore")  # of styles and extensions that it does not keep
        workbook = openpyxl.load_workbook(document.stream, read_only=True, data_only=True)
    for sheet in workbook.worksheets:
        rows = _sheet_rows(document, sheet)
        if not (head := list(islice(rows, HEAD_ROWS))):
            continue
        if sheet.sheet_state != "visible":
            reading.tally.skipped["hidden sheets"] += 1
            continue
        at = find_header([cells for _, cells in head], known)
        reading.tally.skipped["above a header"] += at or 0
        header, head = (None, head) if at is None else (head[at][1], head[at + 1 :])
        width = max(len(cells) for cells in (header or [], *(cells for _, cells in head)))
        padded = _padded(chain(head, rows), width)
        yield Table(f"{document.name}, sheet {sheet.title}", column_names(header, width), padded)


def read_parquet(document: Document) -> Iterator[dict[str, Any]]:
    library = require("pyarrow.parquet", document.name)
    with _parsing(document):
        file = library.ParquetFile(document.stream)
        for batch in file.iter_batches(_PARQUET_BATCH_ROWS, use_threads=False):
            yield from batch.to_pylist()
            document.on_read()


def _sheet_rows(document: Document, sheet: Any) -> Iterator[Row]:
    from openpyxl.utils.escape import unescape

    sheet.reset_dimensions()  # some programs record a wrong size, and rows would be left out
    with _parsing(document):
        for number, values in enumerate(sheet.iter_rows(values_only=True), 1):
            # Excel spells a CR as _x000D_.
            cells = ["" if x is None else unescape(str(x)).replace("\r\n", "\n") for x in values]
            if filled(cells):
                yield number, cells


def _padded(rows: Iterator[Row], width: int) -> Iterator[Row]:
    for number, cells in rows:
        yield number, [*cells, *[""] * width][:width]


@contextlib.contextmanager
def _parsing(document: Document) -> Iterator[None]:
    try:
        yield
    except (KotokError, MemoryError):
        raise
    except Exception as error:  # of XML, zip or Arrow
        raise BadDocument(
            f"cannot read {document.name}: it is cut short or damaged "
            f"({one_line(error)}); export it again"
        ) from None
