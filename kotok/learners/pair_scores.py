"""Scores the pairs of neighbouring tokens in counted units. The twin of cpp/pair_scores.cpp."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from kotok.text.marks import MARK

_BEFORE_WORD = re.compile("(?<=[^\0- ])(?= )")

_Pair = tuple[int, int]


class _Token(NamedTuple):
    number: int
    follows_mark: bool


class ReferencePairScores:
    """An occurrence of a pair scores its unit's count, or `-penalty` times that across a mark.

    Tokens are numbers, and 0 to 255 are the bytes. Units start as the tokens that `base` gives,
    which lists two tokens and the token that they make. With `cuts_words`, units are first cut
    into words. A penalty of 0 ignores the marks.
    """

    def __init__(
        self, base: Sequence[tuple[int, int, int]], penalty: int, cuts_words: bool
    ) -> None:
        self._base: dict[_Pair, tuple[int, int]] = {}
        for rank, (left, right, merged) in enumerate(base):
            self._base.setdefault((left, right), (rank, merged))
        self._next_token = 1 + max(map(max, base), default=255)
        self._score_at_mark = -penalty if penalty else 1
        self._cuts_words = cuts_words
        self._rows: list[tuple[list[_Token], int]] = []
        self._scores: Counter[_Pair] = Counter()
        self._rows_with: defaultdict[_Pair, set[int]] = defaultdict(set)
        self._taken: set[_Pair] = set()

    def add(self, units: tuple[str, ...], counts: list[int]) -> None:
        for unit, count in zip(units, counts, strict=True):
            for word in _BEFORE_WORD.split(unit) if self._cuts_words else [unit]:
                self._rows.append((self._base_tokens(word), count))
                self._score_row(len(self._rows) - 1, 1)

    def take_best(self) -> tuple[int, int, int] | None:
        """Return the pair with the highest score above 0, and that score. No pair comes twice."""
        candidates = [
            (-score, pair)
            for pair, score in self._scores.items()
            if score > 0 and pair not in self._taken
        ]
        if not candidates:
            return None
        _, pair = min(candidates)
        self._taken.add(pair)
        return *pair, self._scores[pair]

    def merge(self, left: int, right: int) -> None:
        """Merge a pair everywhere, from the left, into the next unused token."""
        for index in self._rows_with.pop((left, right)):
            self._score_row(index, -1)
            row, position = self._rows[index][0], 0
            while position + 1 < len(row):
                if (row[position].number, row[position + 1].number) == (left, right):
                    _join(row, position, self._next_token)
                position += 1
            self._score_row(index, 1)
        self._next_token += 1

    def _base_tokens(self, word: str) -> list[_Token]:
        row = [
            _Token(byte, follows_mark=part_number > 0 and position == 0)
            for part_number, part in enumerate(word.split(MARK))
            for position, byte in enumerate(part.encode())
        ]
        while merges := [
            (self._base[pair], position)
            for position, pair in enumerate(pairwise(token.number for token in row))
            if pair in self._base
        ]:
            (_, merged), position = min(merges)
            _join(row, position, merged)
        return row

    def _score_row(self, index: int, sign: int) -> None:
        row, count = self._rows[index]
        for left, right in pairwise(row):
            pair = (left.number, right.number)
            self._scores[pair] += sign * count * (self._score_at_mark if right.follows_mark else 1)
            self._rows_with[pair].add(index)


def _join(row: list[_Token], position: int, merged: int) -> None:
    row[position : position + 2] = [_Token(merged, row[position].follows_mark)]
