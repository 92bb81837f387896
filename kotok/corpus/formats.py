"""Detects the format of a document, and reads its texts."""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import chain, islice

from kotok.corpus.binary_tables import read_parquet, read_sheets
from kotok.corpus.delimited import guess_shape, read_delimited
from kotok.corpus.documents import BadDocument, Document
from kotok.corpus.fields import field_texts, record_leaves
from kotok.corpus.json_text import json_leaves, starts_like_json
from kotok.corpus.lines import Text
from kotok.corpus.tables import HEAD_ROWS, Table, fold_name
from kotok.corpus.tally import SKIPPED, Reading
from kotok.corpus.text_column import TEXT_NAMES, NoSuchColumn, no_such_column, text_column
from kotok.errors import KotokError

FORMATS = ("text", "table", "json")

_SUFFIXES = {".csv": "table", ".tsv": "table", ".json": "json", ".jsonl": "json", ".ndjson": "json"}
_MARKUP = re.compile(r"(?i)\s*<(\?xml|!doctype|(html|table|meta)(>|\s+[a-z:-]+=))")
_BATCH_TEXTS = 500


def document_texts(
    document: Document, columns: Sequence[str], kind: str | None, reading: Reading
) -> Iterator[list[str]]:
    """Return batches with a text for each line, or for each row and chosen column.

    `kind` is one of `FORMATS`, or None to detect the format.
    """
    reader = _READERS.get(document.binary_format or kind or document.suffix)
    if reader:
        return in_batches(reader(document, columns, reading))
    text = Text(document, reading)
    kind = kind or _SUFFIXES.get(document.suffix)
    if kind == "json" or (kind is None and starts_like_json(text)):
        return in_batches(field_texts(text.name, json_leaves(text), columns, reading))
    if kind is None and _MARKUP.match(text.head()):
        raise BadDocument(
            f"{text.name} is XML or HTML, and its markup would be learned; export its text, or "
            "read it as it is with --format text"
        )
    if kind != "text":
        shape = guess_shape(text, _known_names(columns))
        if not (kind or columns) and shape.is_surely_a_table and not shape.is_named:
            raise KotokError(
                f"{text.name} looks like a table; give the name or number "
                "of the text column with --column, or read whole lines with --format text "
                "(in Python, use kotok.Corpus)"
            )
        if kind or shape.is_surely_a_table or (columns and shape.is_named):
            return in_batches(_table_texts(read_delimited(text, shape), columns, reading))
    if columns:
        message = f"{text.name} is not a table, so the column is ignored and whole lines are read"
        reading.tally.warn_once("no table", message)
    return text.good_lines()


def document_tables(document: Document, known: Collection[str], reading: Reading) -> list[Table]:
    """Read a file that must be a table. `known` are the names that its columns likely have."""
    if document.binary_format == "xlsx":
        return list(read_sheets(document, known, reading))
    if document.binary_format:
        raise KotokError(f"{document.name} is {document.binary_format}; export it as CSV")
    text = Text(document, reading)
    return [read_delimited(text, guess_shape(text, known))]


def in_batches(texts: Iterable[str]) -> Iterator[list[str]]:
    """Group texts into small batches. Before an error, yield the texts that were already read."""
    batch: list[str] = []
    try:
        for text in texts:
            batch.append(text)
            if len(batch) == _BATCH_TEXTS or len(text) > 10_000:
                yield batch
                batch = []
    except KotokError:
        yield batch
        raise
    yield batch


def _known_names(columns: Sequence[str]) -> Collection[str]:
    return {fold_name(column) for column in columns if not column.isdecimal()} or TEXT_NAMES


def _parquet_texts(document: Document, columns: Sequence[str], reading: Reading) -> Iterator[str]:
    rows = enumerate(read_parquet(document), 1)
    leaves = record_leaves((f"{document.name}, row {number}", row) for number, row in rows)
    return field_texts(document.name, leaves, columns, reading)


def _sheet_texts(document: Document, columns: Sequence[str], reading: Reading) -> Iterator[str]:
    """Skip sheets that lack the column, such as notes. At least one sheet must have it."""
    errors, has_column = [], False
    for sheet in read_sheets(document, _known_names(columns), reading):
        try:
            yield from _table_texts(sheet, columns, reading)
            has_column = True
        except NoSuchColumn as error:
            errors.append(error)
    if errors and not has_column:
        raise errors[0]
    reading.tally.skipped["sheets with no such column"] += len(errors)


def _table_texts(table: Table, columns: Sequence[str], reading: Reading) -> Iterator[str]:
    head = list(islice(table.rows, HEAD_ROWS))
    if not head:
        return
    samples = {
        name: [cells[index] for _, cells in head if cells] for index, name in enumerate(table.names)
    }
    indexes = []
    for column in columns or [text_column(table.name, samples)]:
        if (index := table.find(column)) is None:
            raise no_such_column(table.name, column, samples)
        name = table.names[index]
        if table.names.count(name) > 1 and not column.isdecimal():
            raise KotokError(f"{table.name} has two columns named {name!r}; give --column a number")
        indexes.append(index)
    reading.tally.columns.update(dict.fromkeys(table.names[index] for index in indexes))
    for _, cells in chain(head, table.rows):
        for index in indexes:
            yield cells[index] if cells else SKIPPED


# Formats with a reader of their own, by `Document.binary_format` or by a suffix such as ".srt".
_READERS = {"xlsx": _sheet_texts, "parquet": _parquet_texts}
