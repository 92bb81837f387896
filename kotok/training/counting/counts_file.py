"""Writes and reads the file of `kotok.count`, which docs/file-format.md describes."""

import json
import os
import re
import zlib
from collections.abc import Iterator
from itertools import chain, islice

from kotok._util.atomic_write import write_atomically
from kotok.analyzers import mecab_dictionary
from kotok.corpus.documents import Document
from kotok.corpus.lines import Text
from kotok.corpus.reading import Reading
from kotok.errors import KotokError
from kotok.text.chunks import WHITE_SPACE
from kotok.training.counting.table import UnitCount
from kotok.training.counting.unit_counter import UnitCounter

_FORMAT, _VERSION = "kotok-counts", 1
_FIELDS = {"format", "version", "normalizer", "pre_tokenizer", "chunk_chars", "user_words"}
_FIELDS |= {"marks", "compounds"}
_LAST_LINE = "end"
_ROW = re.compile(f"([1-9][0-9]{{0,17}})\t([^{WHITE_SPACE.replace(' ', '')}]*[^{WHITE_SPACE}])")
# Units that may hold any white space are written as JSON strings.
_QUOTED_ROW = re.compile(r'([1-9][0-9]{0,17})\t"((?:[^"\\]|\\["\\bfnrt]|\\u00[01][0-9a-f])+)"')


def write_counts(
    path: str | os.PathLike[str], counter: UnitCounter, counts: Iterator[UnitCount]
) -> None:
    header = {"format": _FORMAT, "version": _VERSION, **counter.description}
    if counter.keeps_white_space:
        quote = json.JSONEncoder(ensure_ascii=False).encode
        counts = ((quote(unit), count) for unit, count in counts)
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
    if header.get("version") != _VERSION or header.keys() - _FIELDS:
        raise KotokError(f"{name} is from a later kotok; upgrade to the version that saved it")
    if header.get("compounds") != counter.description.get("compounds"):
        saved, needed = ("with", "without") if "compounds" in header else ("without", "with")
        raise KotokError(
            f"{name} was counted {saved} compounds; count the text again {needed} compounds=True "
            "(--compounds), or give the text itself"
        )
    for field in (*counter.description, "marks"):
        if _comparable(header.get(field)) != _comparable(counter.description.get(field)):
            saved = json.dumps(header.get(field), ensure_ascii=False)
            raise KotokError(
                f"{name} was counted with other settings, {field}={saved[:200]}; "
                "give the same settings, or count the text again"
            )
    is_quoted = counter.keeps_white_space
    match_row = (_QUOTED_ROW if is_quoted else _ROW).fullmatch
    for line in lines:
        if row := match_row(line):
            has_escapes = is_quoted and "\\" in line
            yield json.loads(f'"{row[2]}"', strict=False) if has_escapes else row[2], int(row[1])
        elif line == _LAST_LINE and not any(lines):
            return
        else:
            break
    raise KotokError(damaged)


def _comparable(setting: object) -> object:
    """Leave out MeCab-ko's `rules`. They change few units, so either version's counts serve."""
    if isinstance(setting, dict) and setting.get("dictionary") == mecab_dictionary.NAME:
        return {name: value for name, value in setting.items() if name != "rules"}
    return setting


def _gzip_lines(lines: Iterator[str]) -> Iterator[bytes]:
    compressor = zlib.compressobj(wbits=16 + zlib.MAX_WBITS)  # adding 16 selects the gzip format
    while block := list(islice(lines, 10_000)):
        yield compressor.compress("".join(f"{line}\n" for line in block).encode())
    yield compressor.flush()
