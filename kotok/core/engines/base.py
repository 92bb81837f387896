"""What an engine offers. An engine runs one stage, in the native module or in plain Python."""

from collections.abc import Mapping
from typing import Protocol


class PreTokenizerEngine(Protocol):
    """Both methods raise UnicodeError on a lone surrogate."""

    def split(self, text: str, /) -> list[str]:
        """Return the units of a normalized text."""

    def count(self, texts: tuple[str, ...], threads: int, /) -> Mapping[str, int]:
        """Return how often each unit occurs."""


class ModelEngine(Protocol):
    def encode(self, units: tuple[str, ...], /) -> list[int]:
        """Return the ids of all units."""

    def sample(self, units: tuple[str, ...], setting: float, seed: int, /) -> list[int]:
        """Encode with BPE dropout or Unigram sampling. `setting` is the dropout, or alpha."""
