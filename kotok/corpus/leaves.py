"""Flattens nested records into their strings, each with the keys that lead to it."""

import contextlib
import functools
import json
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from kotok.corpus import limits
from kotok.corpus.lines import BAD_BYTES, MARK_BAD_BYTES
from kotok.corpus.reading import SKIPPED, Reading

# A Parquet column has one type, so messages of mixed shapes are stored as JSON.
_CHAT_LISTS = {("messages",), ("conversations",)}

Keys = tuple[str, ...]
"""The keys that lead to a value. Positions in lists are not included."""

Leaf = tuple[str, Keys | None, str | None]
"""A string in a record, as (its location for messages, its keys, the string).

If the string is None, the leaf marks the end of the object at those keys. If the keys are None, the
leaf marks the end of a record, and its string is the text to use if the record had no text.
"""


def record_leaves(records: Iterable[tuple[str, object]]) -> Iterator[Leaf]:
    for where, record in records:
        leaves: list[Leaf] = []
        if record is not SKIPPED:
            _add_leaves(leaves, where, record, (), 0)
        leaves.append((where, None, SKIPPED if record is SKIPPED else ""))
        yield from leaves


@functools.lru_cache(maxsize=10_000)
def add_key(keys: Keys, key: str) -> Keys:
    """Leave out row numbers, which a data frame writes as keys, inside or around its columns."""
    if key.isdecimal() and keys:
        return keys
    return ("*", key) if len(keys) == 1 and keys[0].isdecimal() else (*keys, key)


def check_text(where: str, text: str, reading: Reading) -> str:
    """Return `text`, or `SKIPPED` if it is not valid Unicode and bad input is to be skipped."""
    if len(text) > limits.MAX_TEXT_CHARS:
        raise limits.too_long(where)
    try:
        text.encode("utf-16")  # finds a surrogate several times as fast as a regular expression
        return text
    except UnicodeEncodeError as error:
        position = error.start
    problem = f"a lone surrogate (U+{ord(text[position]):04X})"
    if text[position] == BAD_BYTES:
        problem = f"bytes that are not UTF-8, or {problem},"
    reading.fault(
        "undecodable",
        f"{where} has {problem} at position {position}; "
        "decode its source with the right encoding, or replace it",
    )
    return SKIPPED


def _add_leaves(leaves: list[Leaf], where: str, value: Any, keys: Keys, depth: int) -> None:
    if depth == 1 and keys in _CHAT_LISTS and isinstance(value, str) and value.startswith("[{"):
        with contextlib.suppress(ValueError, RecursionError):
            value = json.loads(value)
    if isinstance(value, str):
        leaves.append((where, keys, value))
    elif value is None or isinstance(value, (int, float)):
        return
    elif depth > limits.MAX_JSON_DEPTH:
        raise limits.too_deep(where)
    elif isinstance(value, (dict, Mapping)):
        for key, item in value.items():
            _add_leaves(leaves, where, item, add_key(keys, str(key)), depth + 1)
    elif isinstance(value, bytes):
        leaves.append((where, keys, value.decode(errors=MARK_BAD_BYTES)))
    elif isinstance(value, (list, tuple)) or getattr(value, "ndim", 0) == 1:  # pandas gives arrays
        for item in value:
            _add_leaves(leaves, where, item, keys, depth + 1)
