"""Chooses the format of a document, and reads its texts.

What the user said decides, and then what the file declares. If neither does and one reading is
plain, kotok takes it and says so. Otherwise it asks.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice

from kotok.corpus.batches import in_batches
from kotok.corpus.binary_tables import read_parquet, read_sheets
from kotok.corpus.delimited import read_delimited
from kotok.corpus.documents import BadDocument, Document
from kotok.corpus.fields import field_texts
from kotok.corpus.json_text import json_leaves, starts_like_json
from kotok.corpus.leaves import record_leaves
from kotok.corpus.lines import Text
from kotok.corpus.reading import SKIPPED, Reading
from kotok.corpus.shapes import DELIMITERS, Shape, best_shape, has_numbered_lines
from kotok.corpus.tables import HEAD_ROWS, Table
from kotok.corpus.text_column import NoSuchColumn, Samples, no_such_column, pass_over, text_column
from kotok.errors import KotokError

FORMATS = ("text", "table", "json")
LINES = "lines of text"

_DELIMITER_BY_SUFFIX = {".csv": ",", ".tsv": "\t"}
_JSON_SUFFIXES = (".json", ".jsonl", ".ndjson")
_MARKUP = re.compile(r"(?i)\s*<(\?xml|!doctype|(html|table|meta)(>|\s+[a-z:-]+=))")
# Each pattern finds a line that is not only text, and says what the file is and what to do.
_LOGS = {
    r"(?m)^[\d:]+[,.]\d{3} --> \d": "SRT or WebVTT subtitles; remove their counters and times",
    r"(?m)^\[.+\] \[(오[전후] )?\d+:\d\d( [AP]M)?\] |^\d{4}[년.] .{4,12} \d+:\d\d, .+ : ": (
        "a KakaoTalk export; remove the names and times, or export the chat as CSV"
    ),
}


def holds_counts(document: Document, reading: Reading) -> bool:
    """Return whether `kotok count` wrote this document."""
    start = b'{"format": "kotok-counts"'
    return reading.format != "text" and document.stream.peek(len(start)).startswith(start)


def document_texts(document: Document, reading: Reading) -> Iterator[list[str]]:
    """Return batches with a text for each line, or for each row and chosen column."""
    kind = document.binary_format or reading.format or document.suffix
    if kind in reading.text_suffixes:
        kind = "text"
    if kind in _READERS:
        reading.facts["format"] = kind
        return in_batches(_READERS[kind](document, reading))
    text = Text(document, reading)
    if kind == "json" or kind in _JSON_SUFFIXES:
        return in_batches(field_texts(text.name, json_leaves(text), reading))
    if kind == "table" or kind in _DELIMITER_BY_SUFFIX or (kind != "text" and reading.delimiter):
        return _delimited_texts(text, best_shape(text, _DELIMITER_BY_SUFFIX.get(document.suffix)))
    if kind != "text" and (batches := _texts_by_content(text)):
        return batches
    if reading.columns or reading.header:
        ignored = "the column" if reading.columns else "--header"
        message = f"{text.name} is not a table, so {ignored} is ignored and whole lines are read"
        reading.tally.warn_once("no table", message)
    reading.facts["format"] = LINES
    return text.good_lines()


def document_tables(document: Document, names: Sequence[str], reading: Reading) -> Iterator[Table]:
    """Read a file that must be a table. Its header is the row that has one of `names`."""
    reading = replace(reading, columns=names, header=False)
    if document.binary_format == "xlsx":
        return read_sheets(document, reading)
    if document.binary_format:
        raise KotokError(f"{document.name} is {document.binary_format}; export it as CSV")
    text = Text(document, reading)
    return iter([read_delimited(text, best_shape(text))])


def _texts_by_content(text: Text) -> Iterator[list[str]] | None:
    """Read a file that declares no format, unless it is lines of text."""
    reading, as_lines = text.reading, "--format text reads whole lines"
    if starts_like_json(text):
        reading.note_once("json", f"{text.name} is read as JSON; {as_lines}")
        return in_batches(field_texts(text.name, json_leaves(text), reading))
    if _MARKUP.match(text.head()):
        raise BadDocument(
            f"{text.name} is XML or HTML, and its markup would be learned; export its text, or "
            "read it as it is with --format text"
        )
    for pattern, advice in _LOGS.items():
        if re.search(pattern, text.head()[:2000]):
            message = f"{text.name} is read whole, but looks like {advice} (or give --format text)"
            reading.tally.warn_once(advice, message)
            return None
    shape = best_shape(text)
    may_be_table = shape.may_be_a_table or has_numbered_lines(text)
    is_asked_for = bool(reading.columns) and (shape.is_named or may_be_table)
    if is_asked_for or shape.is_plainly_a_table or (may_be_table and reading.header):
        reading.note_once("table", f"{text.name} is read as a table; {as_lines}")
        return _delimited_texts(text, shape)
    if may_be_table:
        raise KotokError(
            f"{text.name} looks like a table; give the name or number of the text column with "
            "--column, or read whole lines with --format text (in Python, use kotok.Corpus)"
        )
    return None


def _delimited_texts(text: Text, shape: Shape) -> Iterator[list[str]]:
    delimiter = DELIMITERS.get(shape.delimiter, repr(shape.delimiter))
    text.reading.facts["format"] = f"table with {delimiter if shape.width > 1 else 'one column'}"
    return in_batches(_table_texts(read_delimited(text, shape), text.reading))


def _parquet_texts(document: Document, reading: Reading) -> Iterator[str]:
    rows = enumerate(read_parquet(document), 1)
    leaves = record_leaves((f"{document.name}, row {number}", row) for number, row in rows)
    return field_texts(document.name, leaves, reading)


def _sheet_texts(document: Document, reading: Reading) -> Iterator[str]:
    """Skip sheets that lack the column, such as notes. At least one sheet must have it."""
    if reading.header is None and not all(column.isdecimal() for column in reading.columns):
        reading = replace(reading, header=False)  # the header is the row that has the name
    sheets, errors, has_column = [], [], False
    for sheet in read_sheets(document, reading):
        sheets.append(sheet.name.removeprefix(f"{document.name}, sheet "))
        reading.facts["sheets"] = ", ".join(sheets)
        try:
            yield from _table_texts(sheet, reading)
            has_column = True
        except NoSuchColumn as error:
            errors.append(error)
            reading.note_once(sheet.name, f"{sheet.name} is left out, since it lacks the column")
    if errors and not has_column:
        raise errors[0]
    reading.tally.skipped["sheets with no such column"] += len(errors)


def _table_texts(table: Table, reading: Reading) -> Iterator[str]:
    chosen: list[int] = []
    while rows := [cells for _, cells in islice(table.rows, HEAD_ROWS)]:
        columns = list(zip(*filter(None, rows), strict=True)) or [()] * len(table.names)
        if not chosen:
            chosen = _choose_columns(table, dict(zip(table.names, columns, strict=True)), reading)
        for index, name in enumerate(table.names):
            if index not in chosen:
                pass_over(table.name, name, columns[index], reading)
        yield from [cells[index] if cells else SKIPPED for cells in rows for index in chosen]


def _choose_columns(table: Table, samples: Samples, reading: Reading) -> list[int]:
    indexes = []
    for column in reading.columns or [text_column(table.name, samples)]:
        if (index := table.find(column)) is None:
            raise no_such_column(table.name, column, samples)
        name = table.names[index]
        if table.names.count(name) > 1 and not column.isdecimal():
            raise KotokError(f"{table.name} has two columns named {name!r}; give --column a number")
        indexes.append(index)
    reading.tally.columns.update(dict.fromkeys(table.names[index] for index in indexes))
    return indexes


# Formats with a reader of their own, by `Document.binary_format` or by a suffix such as ".srt".
_READERS = {"xlsx": _sheet_texts, "parquet": _parquet_texts}
