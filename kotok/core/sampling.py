"""The arguments of `Tokenizer.sample`."""

import operator
import random
import zlib
from typing import Any

from kotok._util.arguments import check_number
from kotok.errors import KotokError
from kotok.models import Bpe, ByteBpe, Model, Unigram

_DEFAULT = 0.1


def checked_setting(model: Model, name: str, dropout: float | None, alpha: float | None) -> float:
    """Return the one of `dropout` and `alpha` that `model` takes."""
    if isinstance(model, Bpe | ByteBpe):
        wanted, value, other, highest = "dropout", dropout, alpha, 1
    elif isinstance(model, Unigram):
        wanted, value, other, highest = "alpha", alpha, dropout, 1000
    else:
        raise KotokError(f"{name} has one way to encode a text; to sample, use: bpe, bbpe, unigram")
    if other is not None:
        raise KotokError(f"{name} samples by {wanted}; give only that")
    value = _DEFAULT if value is None else value
    check_number(wanted, value, 0, highest)
    return value


def seed_for(text: str, seed: Any) -> int:
    """Mix the text in, so that one seed for a whole epoch does not treat all texts alike."""
    try:
        number = random.getrandbits(64) if seed is None else operator.index(seed)
    except TypeError:
        raise KotokError(f"seed is {seed!r}; give a whole number") from None
    return (number + (zlib.crc32(text.encode()) << 32)) % (1 << 64)
