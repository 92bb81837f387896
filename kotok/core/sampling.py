"""Checks the arguments of `Tokenizer.sample`."""

import functools
import operator
import zlib
from typing import Any

from kotok._util.arguments import check_number
from kotok.errors import KotokError
from kotok.models import Bpe, ByteBpe, Model, Unigram

_DEFAULT_SETTING = 0.1


def checked_setting(model: Model, name: str, dropout: float | None, alpha: float | None) -> float:
    """Return `dropout` for a BPE model, and `alpha` for a Unigram model."""
    wanted = _setting_name(model.__class__)
    if wanted == "dropout":
        value, other, highest = dropout, alpha, 1
    elif wanted == "alpha":
        value, other, highest = alpha, dropout, 1000
    else:
        raise KotokError(f"{name} has one way to encode a text; to sample, use: bpe, bbpe, unigram")
    if other is not None:
        raise KotokError(f"{name} samples by {wanted}; give only that")
    if value is None:
        return _DEFAULT_SETTING
    if type(value) is float and 0 <= value <= highest:
        return value  # the full check takes as long as encoding a few words
    return check_number(wanted, value, 0, highest)


@functools.cache
def _setting_name(model_class: type) -> str | None:
    if issubclass(model_class, Bpe | ByteBpe):
        return "dropout"
    return "alpha" if issubclass(model_class, Unigram) else None


def seed_for(text: str, seed: Any) -> int:
    """Mix the text into the seed, so that texts get different random numbers from the same seed."""
    if seed is None:
        import random  # only here, since it would slow every start of kotok

        seed = random.getrandbits(64)
    try:
        number = operator.index(seed)
    except TypeError:
        raise KotokError(f"seed is {seed!r}; give a whole number") from None
    return (number + (zlib.crc32(text.encode()) << 32)) % (1 << 64)
