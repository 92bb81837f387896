"""Checks the arguments of `Tokenizer.sample`."""

import operator
import random
import zlib
from typing import Any

from kotok._util.arguments import check_number
from kotok.errors import KotokError
from kotok.models import Bpe, ByteBpe, Model, Unigram

_DEFAULT_SETTING = 0.1


def checked_setting(model: Model, name: str, dropout: float | None, alpha: float | None) -> float:
    """Return `dropout` for a BPE model, and `alpha` for a Unigram model."""
    if isinstance(model, Bpe | ByteBpe):
        wanted, value, other, highest = "dropout", dropout, alpha, 1
    elif isinstance(model, Unigram):
        wanted, value, other, highest = "alpha", alpha, dropout, 1000
    else:
        raise KotokError(f"{name} has one way to encode a text; to sample, use: bpe, bbpe, unigram")
    if other is not None:
        raise KotokError(f"{name} samples by {wanted}; give only that")
    value = _DEFAULT_SETTING if value is None else value
    return check_number(wanted, value, 0, highest)


def seed_for(text: str, seed: Any) -> int:
    """Mix the text into the seed, so that texts get different random numbers from the same seed."""
    try:
        number = random.getrandbits(64) if seed is None else operator.index(seed)
    except TypeError:
        raise KotokError(f"seed is {seed!r}; give a whole number") from None
    return (number + (zlib.crc32(text.encode()) << 32)) % (1 << 64)
