"""Reads texts from Python objects: any iterable, a data frame, `datasets` or Korpora."""

import os
import re
import reprlib
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain, islice
from typing import Any

from kotok.corpus.batches import in_batches
from kotok.corpus.fields import field_texts
from kotok.corpus.leaves import check_text, record_leaves
from kotok.corpus.reading import SKIPPED, Reading
from kotok.errors import KotokError

_FILE_NAME = re.compile(r"(?i)[^\n]*\S\.(txt|csv|tsv|jsonl?|parquet|xlsx|gz|bz2|xz|zst|zip|md)")


def as_items(source: Any) -> Iterator[Any]:
    if hasattr(source, "get_all_texts") and not isinstance(source, Iterable):  # a whole Korpus
        return chain(source.get_all_texts())
    if hasattr(source, "iter_rows"):  # Polars
        return chain(source.iter_rows(named=True))
    if hasattr(source, "itertuples"):  # pandas
        names = list(source.columns)
        return (dict(zip(names, row, strict=True)) for row in source.itertuples(index=False))
    if hasattr(source, "to_batches"):  # Arrow
        return chain.from_iterable(batch.to_pylist() for batch in source.to_batches(1000))
    if isinstance(source, Mapping):
        raise KotokError(
            f"a {type(source).__name__} is not a list of texts; pass the column or the split that "
            f"holds them, one of {reprlib.repr(list(source))}"
        )
    if isinstance(source, bytes) or not isinstance(source, Iterable):
        raise KotokError(
            f"the corpus is {reprlib.repr(source)}; give a path, a list of Paths, or texts"
        )
    return iter(source)


def item_texts(items: Iterator[Any], reading: Reading) -> Iterator[list[str]]:
    head = list(islice(items, 3))
    items = chain(head, items)
    if head and (isinstance(head[0], Mapping) or hasattr(head[0], "__dataclass_fields__")):
        records = (
            (f"the record at index {index}", getattr(item, "__dict__", None) or item)
            for index, item in enumerate(items)
        )
        return in_batches(field_texts("the corpus", record_leaves(records), reading))
    if reading.format != "text":
        _refuse_file_names(head)
        _refuse_rows(head)
    if reading.columns and head:
        raise KotokError("the corpus has texts, not records with columns; leave out column=")
    return in_batches(_check_item(index, item, reading) for index, item in enumerate(items))


def _check_item(index: int, item: object, reading: Reading) -> str:
    where = f"the text at index {index}"
    if isinstance(item, str):
        return check_text(where, item, reading)
    reading.fault("broken", f"{where} is {reprlib.repr(item)}, not a str; drop it or convert it")
    return SKIPPED


def _refuse_rows(texts: list[object]) -> None:
    rows = [text.strip().split("\t") for text in texts if isinstance(text, str)]
    is_table = len(rows) == 3 and all(len(row) > 1 for row in rows)
    if is_table and all(row[0].isdecimal() for row in rows[1:]):
        raise KotokError(
            "the texts look like the rows of a table; give the file's path instead, or to keep "
            "whole rows, use kotok.Corpus(texts, format='text')"
        )


def _refuse_file_names(texts: list[object]) -> None:
    # A text may happen to be a path, such as ".". So one match is enough only if it is like a.txt.
    names = [text.strip() for text in texts if isinstance(text, str) and len(text) < 1000]
    paths = [name for name in names if any(map(str.isalnum, name)) and os.path.exists(name)]
    files = [name for name in names if _FILE_NAME.fullmatch(name)]
    one_word_files = [name for name in files if len(name.split()) == 1]
    if texts and (len(texts) in (len(paths), len(one_word_files)) or set(paths) & set(files)):
        raise KotokError(
            f"the corpus lists file names, such as {(paths or files)[0]!r}, but a str in a list is "
            "a text; wrap each name in pathlib.Path, or if they are texts, use "
            "kotok.Corpus(texts, format='text')"
        )
