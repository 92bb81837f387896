"""Saved counts, as docs/file-format.md describes them."""

import json
import os
import re
import zlib
from collections.abc import Iterator
from itertools import chain, islice

from kotok._util.atomic_write import write_atomically
from kotok.corpus.documents import Document
from kotok.corpus.lines import Text
from kotok.corpus.tally import Reading
from kotok.errors import KotokError
from kotok.text.chunks import WHITE_SPACE
from kotok.training.counting.table import Item
from kotok.training.counting.unit_counter import UnitCounter

FORMAT = "kotok-counts"
VERSION = 1

_END = "end"
_ROW = re.compile(f"([1-9][0-9]{{0,17}})\t([^{WHITE_SPACE.replace(' ', '')}]*[^{WHITE_SPACE}])")
_GZIP = 16 + zlib.MAX_WBITS


def write_counts(path: str | os.PathLike[str], counter: UnitCounter, items: Iterator[Item]) -> None:
    header = {"format": FORMAT, "version": VERSION, **counter.description}
    rows = (f"{count}\t{unit}" for unit, count in items)
    write_atomically(
        path, _compressed(chain([json.dumps(header, ensure_ascii=False)], rows, [_END]))
    )


def read_counts(document: Document, counter: UnitCounter) -> Iterator[Item]:
    name = document.name
    lines = chain.from_iterable(Text(document, Reading("utf-8")).good_lines())
    try:
        header = json.loads(next(lines))
    except (ValueError, RecursionError):
        raise _damaged(name) from None
    if header.get("version") != VERSION or header.keys() - counter.description.keys() != {
        "format",
        "version",
    }:
        raise KotokError(f"{name} is from a later kotok; upgrade to the version that saved it")
    for field, wanted in counter.description.items():
        if header.get(field) != wanted:
            saved = json.dumps(header.get(field), ensure_ascii=False)
            raise KotokError(
                f"{name} was counted with other settings, {field}={saved[:200]}; "
                "give the same ones, or count the text again"
            )
    for line in lines:
        if row := _ROW.fullmatch(line):
            yield row[2], int(row[1])
        elif line == _END and not any(lines):
            return
        else:
            break
    raise _damaged(name)


def _damaged(name: str) -> KotokError:
    return KotokError(f"{name} is cut short or was edited; copy it again, or count the text again")


def _compressed(lines: Iterator[str]) -> Iterator[bytes]:
    compressor = zlib.compressobj(wbits=_GZIP)
    while block := list(islice(lines, 10_000)):
        yield compressor.compress("".join(f"{line}\n" for line in block).encode())
    yield compressor.flush()
