"""Named columns of a table."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from kotok.corpus.documents import open_documents
from kotok.corpus.formats import document_tables
from kotok.corpus.tables import Table
from kotok.corpus.tally import Reading
from kotok.errors import KotokError


def read_columns(path: Path, reading: Reading, *wanted: Sequence[str]) -> list[tuple[str, ...]]:
    """Each of `wanted` lists the names of one column. Rows with no value there are left out."""
    known = {name for names in wanted for name in names}
    return [
        row
        for document in open_documents(path)
        for table in document_tables(document, known, reading)
        for row in _picked(table, wanted)
        if all(row)
    ]


def _picked(table: Table, wanted: Sequence[Sequence[str]]) -> Iterator[tuple[str, ...]]:
    places = [[at for at in map(table.find, names) if at is not None] for names in wanted]
    if not all(places):
        columns = " and ".join(f"{names[0]} (or {', '.join(names[1:])})" for names in wanted)
        raise KotokError(f"{table.name} lacks a column; give it a header that names {columns}")
    return (tuple(cells[at[0]].strip() for at in places) for _, cells in table.rows if cells)
