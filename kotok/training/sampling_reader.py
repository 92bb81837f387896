"""Chooses the texts to hold out, while a corpus is read for learning."""

import heapq
from collections import Counter
from collections.abc import Generator
from typing import Any

from kotok.corpus import Reader, Source
from kotok.corpus.batches import Batch
from kotok.corpus.selection import text_hash

_SHARE, _MAX_CHARS = 0.1, 200_000


class SamplingReader(Reader):
    """Keeps the texts with the lowest hashes as they pass, so a pipe is read only once.

    All copies of a text have the same hash. So if one is held out, all of them are.
    """

    def __init__(self, source: Source, column: Any = None, encoding: str | None = None) -> None:
        super().__init__(source, column, encoding)
        self._copies: dict[int, Counter[str]] = {}
        """By hash: each spelling of a text, with its weights added up."""
        self._negated_hashes: list[int] = []  # a heap, whose top is the highest hash
        self._chars = 0

    def batches(self, label: str | None = None, **options: Any) -> Generator[Batch, None, None]:
        source = super().batches(label, **options)
        try:
            for batch in source:
                for text in batch.texts:
                    self._offer(text, batch.weight)
                yield batch
        finally:
            source.close()

    def held_out(self) -> Counter[str]:
        """Return about a tenth of the corpus, and never all of it, with the weight of each text."""
        texts: Counter[str] = Counter()
        chars_left = _SHARE * self.tally.characters
        for hashed in sorted(self._copies)[:-1]:
            texts.update(self._copies[hashed])
            chars_left -= sum(len(text) * weight for text, weight in self._copies[hashed].items())
            if chars_left <= 0:
                break
        return texts

    def _offer(self, text: str, weight: int) -> None:
        hashed = text_hash(text)
        if hashed not in self._copies:
            if self._is_full() and hashed > -self._negated_hashes[0]:
                return
            self._copies[hashed] = Counter()
            heapq.heappush(self._negated_hashes, -hashed)
            self._chars += len(text)
        self._copies[hashed][text] += weight
        self._drop_surplus()

    def _is_full(self) -> bool:
        return self._chars >= _MAX_CHARS and len(self._copies) > 1

    def _drop_surplus(self) -> None:
        """Drop the highest hashes, but stay full, so that a dropped text cannot come back."""
        while len(self._copies) > 2:
            highest = -self._negated_hashes[0]
            chars = len(next(iter(self._copies[highest])))
            if self._chars - chars < _MAX_CHARS:
                return
            heapq.heappop(self._negated_hashes)
            del self._copies[highest]
            self._chars -= chars
