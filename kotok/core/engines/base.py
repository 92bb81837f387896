"""The interfaces of engines. An engine runs one stage, in the native module or in Python."""

from collections.abc import Callable, Mapping
from typing import Protocol

Encode = Callable[[tuple[str, ...], int], list[list[int]]]
"""A function that takes normalized texts and a thread count, and returns the ids of each text."""


class PreTokenizerEngine(Protocol):
    """Cuts texts into units. Both methods raise UnicodeError on a lone surrogate."""

    def split(self, text: str, /) -> list[str]:
        """Return the units of a normalized text."""

    def count(self, texts: tuple[str, ...], threads: int, /) -> Mapping[str, int]:
        """Return how often each unit occurs."""


class ModelEngine(Protocol):
    """Turns units into ids."""

    def encode(self, units: tuple[str, ...], /) -> list[int]:
        """Return the ids of all units."""

    def sample(self, units: tuple[str, ...], setting: float, seed: int, /) -> list[int]:
        """Encode with BPE dropout or Unigram sampling. `setting` is the dropout, or alpha."""
