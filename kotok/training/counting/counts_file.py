"""Writes and reads the file of `kotok.count`, which docs/file-format.md describes."""

import json
import os
import re
import zlib
from collections.abc import Iterator
from itertools import chain, islice

from kotok._util.atomic_write import write_atomically
from kotok.corpus.documents import Document
from kotok.corpus.lines import Text
from kotok.corpus.reading import Reading
from kotok.errors import KotokError
from kotok.text.chunks import WHITE_SPACE
from kotok.training.counting.table import UnitCount
from kotok.training.counting.unit_counter import UnitCounter

_FORMAT, _VERSION = "kotok-counts", 1
_LAST_LINE = "end"
_ROW = re.compile(f"([1-9][0-9]{{0,17}})\t([^{WHITE_SPACE.replace(' ', '')}]*[^{WHITE_SPACE}])")


def write_counts(
    path: str | os.PathLike[str], counter: UnitCounter, counts: Iterator[UnitCount]
) -> None:
    header = {"format": _FORMAT, "version": _VERSION, **counter.description}
    rows = (f"{count}\t{unit}" for unit, count in counts)
    lines = chain([json.dumps(header, ensure_ascii=False)], rows, [_LAST_LINE])
    write_atomically(path, _gzip_lines(lines))


def read_counts(document: Document, counter: UnitCounter) -> Iterator[UnitCount]:
    name = document.name
    damaged = f"{name} is cut short or was edited; copy it again, or count the text again"
    lines = chain.from_iterable(Text(document, Reading("utf-8")).good_lines())
    try:
        header = json.loads(next(lines))
    except (ValueError, RecursionError):
        raise KotokError(damaged) from None
    other_fields = header.keys() - counter.description.keys()
    if header.get("version") != _VERSION or other_fields != {"format", "version"}:
        raise KotokError(f"{name} is from a later kotok; upgrade to the version that saved it")
    for field, expected in counter.description.items():
        if header.get(field) != expected:
            saved = json.dumps(header.get(field), ensure_ascii=False)
            raise KotokError(
                f"{name} was counted with other settings, {field}={saved[:200]}; "
                "give the same settings, or count the text again"
            )
    for line in lines:
        if row := _ROW.fullmatch(line):
            yield row[2], int(row[1])
        elif line == _LAST_LINE and not any(lines):
            return
        else:
            break
    raise KotokError(damaged)


def _gzip_lines(lines: Iterator[str]) -> Iterator[bytes]:
    compressor = zlib.compressobj(wbits=16 + zlib.MAX_WBITS)  # adding 16 selects the gzip format
    while block := list(islice(lines, 10_000)):
        yield compressor.compress("".join(f"{line}\n" for line in block).encode())
    yield compressor.flush()
