"""Checks on the ids that callers hand in, and ids in bulk."""

import operator
import reprlib
from array import array
from collections.abc import Iterable
from itertools import chain
from typing import Any

from kotok.errors import KotokError

FlatIds = tuple[bytearray, bytearray]
"""The ids of some texts end to end, in 32 bits each, and how many each text has, in 64."""


def flattened(rows: list[list[int]]) -> FlatIds:
    return bytearray(array("I", chain.from_iterable(rows))), bytearray(array("q", map(len, rows)))


def checked_id(value: Any, vocab_size: int, where: str = "") -> int:
    try:
        token_id = operator.index(value)
    except TypeError:
        raise KotokError(
            f"{reprlib.repr(value)}{where} is not an id; give whole numbers, for one text at a time"
        ) from None
    if not 0 <= token_id < vocab_size:
        raise KotokError(
            f"id {token_id}{where} is out of range: this tokenizer has ids 0 to "
            f"{vocab_size - 1}; use the tokenizer that made the ids, and drop labels like -100"
        ) from None
    return token_id


def checked_ids(ids: Any, vocab_size: int) -> list[int]:
    if hasattr(ids, "tolist"):  # arrays and tensors
        ids = ids.tolist()
    if isinstance(ids, str | bytes) or not isinstance(ids, Iterable):
        raise KotokError(f"decode takes a list of ids, not {reprlib.repr(ids)}; see encode")
    listed = ids if isinstance(ids, list) else list(ids)
    if set(map(type, listed)) == {int} and min(listed) >= 0 and max(listed) < vocab_size:
        return listed
    return [checked_id(value, vocab_size, f" at position {at}") for at, value in enumerate(listed)]
