"""Runs only a pre-tokenizer's `cuts` in Python. The native module makes the chunks and units."""

from collections import Counter
from typing import TYPE_CHECKING

from kotok.pre_tokenizers import Regex

if TYPE_CHECKING:
    from kotok._native import PreTokenizerEngine


class GivenCutsEngine:
    """`eojeols` is a native engine with the same rules, but no cuts of its own."""

    def __init__(self, stage: Regex, eojeols: "PreTokenizerEngine") -> None:
        self._stage = stage
        self._eojeols = eojeols

    def split(self, text: str) -> list[str]:
        cuts = [list(self._stage.cuts(chunk)) for chunk in self._eojeols.seen_chunks(text)]
        return self._eojeols.split_at(text, cuts)

    def count(self, texts: tuple[str, ...], threads: int) -> Counter[str]:
        return Counter(unit for text in texts for unit in self.split(text))
