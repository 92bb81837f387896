"""Reads a corpus as a search index needs it: a text file is one text, and each has its source."""

from collections.abc import Iterator
from itertools import chain, groupby
from typing import NamedTuple

from kotok.corpus.joining import JOINS, join_lines
from kotok.corpus.reader import Reader

LINE_OR_JOINS = ("line", *JOINS)
# Prose may hold a table or start with a tag, so kotok does not detect the format of these files.
_PROSE_SUFFIXES = (".txt", ".md", ".markdown", ".mdx", ".rst")


class SourcedText(NamedTuple):
    source: str
    """The name of its file. For a file in an archive, that is ARCHIVE/NAME."""
    number: int
    """Its place among the texts of that file, from 0. Empty and skipped texts are counted."""
    text: str


def read_whole_texts(reader: Reader, join: str | None, label: str | None) -> Iterator[SourcedText]:
    """`join` is one of `LINE_OR_JOINS`. None joins the lines of a text file, but not rows."""
    for part in reader.parts:
        reading = part.reading
        if not (reading.columns or reading.header or reading.delimiter):
            reading.text_suffixes = _PROSE_SUFFIXES
    batches = reader.batches(label, keeps_places=True)
    for source, group in groupby(batches, lambda _: reader.current_source):
        file_join = join or ("file" if source.has_lines else "line")
        texts = (batch.texts for batch in group)
        joined = join_lines(texts, None if file_join == "line" else file_join, source.name)
        for number, text in enumerate(chain.from_iterable(joined)):
            yield SourcedText(source.name, number, text)
