"""Checks the ids that callers pass."""

import operator
import reprlib
from collections.abc import Iterable
from typing import Any

from kotok.errors import KotokError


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
            f"{vocab_size - 1}; use the tokenizer that made the ids, and remove labels like -100"
        ) from None
    return token_id


def checked_ids(ids: Any, vocab_size: int) -> list[int]:
    if hasattr(ids, "tolist"):  # arrays and tensors
        ids = ids.tolist()
    if isinstance(ids, str | bytes) or not isinstance(ids, Iterable):
        raise KotokError(
            f"decode takes a list of ids, not {reprlib.repr(ids)}; pass the result of encode"
        )
    values = ids if isinstance(ids, list) else list(ids)
    if set(map(type, values)) == {int} and min(values) >= 0 and max(values) < vocab_size:
        return values
    return [checked_id(value, vocab_size, f" at position {i}") for i, value in enumerate(values)]
