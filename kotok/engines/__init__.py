"""Runs the pre-tokenizer and the model: in the native module, or else in plain Python."""

import functools
from collections.abc import Mapping
from pathlib import Path
from typing import Protocol

from kotok.errors import warn
from kotok.models import Model
from kotok.pre_tokenizers import PreTokenizer


class Splitter(Protocol):
    def split(self, text: str, /) -> list[str]:
        """Return the units of a normalized text."""

    def count(self, texts: tuple[str, ...], threads: int, /) -> Mapping[str, int]:
        """Return how often each unit occurs."""


class Encoder(Protocol):
    def encode(self, texts: tuple[str, ...], threads: int, /) -> list[list[int]]:
        """Return the ids of each normalized text."""


class Engine(Protocol):
    """A module with these two functions. What they make raises UnicodeError on a lone surrogate."""

    def splitter(self, pre_tokenizer: PreTokenizer) -> Splitter: ...

    def encoder(self, pre_tokenizer: PreTokenizer, model: Model, first_byte_id: int) -> Encoder: ...


@functools.cache
def best_engine() -> Engine:
    try:
        from kotok.engines import native
    except ImportError as error:
        from kotok.engines import reference

        checkout = Path(__file__).parents[2]
        if (checkout / "setup.cfg").exists():
            cure = f"kotok was imported from its source in {checkout}: run `pip install -e .` there"
        else:
            cure = "Install a C++17 compiler, then install kotok again with `pip --no-cache-dir`"
        warn(
            f"kotok's native module did not load ({error}), so the Python reference serves: "
            f"the same ids, many times slower. {cure}"
        )
        return reference
    return native
