"""Counts the tokens of slices of one text, and searches for the longest slice that fits.

A slice can have other tokens than it has inside the whole text, and a longer slice can even have
fewer. So offsets cannot tell whether a slice fits. Each slice that is returned was encoded alone.
"""

import re
from bisect import bisect
from collections.abc import Callable, Sequence

CountTokens = Callable[[int, int], int]
"""Returns the number of tokens of the slice between a start and an end, encoded alone."""

# A horizon lies at the end of a word, if that is this near. BERT gives a word of over 100
# characters one token, but may give many to its first part.
NEAR_WORD_CHARS = 128
_REST_OF_WORD = re.compile(rf"\S{{1,{NEAR_WORD_CHARS}}}")
# More text can take this many tokens off the end of a slice, where tokens span words.
_SPARE_TOKENS = 8
_MOST_CHARS_A_TOKEN = 8
_GUESSES = 6
_CACHED_COUNTS = 1024


class Ruler:
    """Measures slices of `text` in tokens."""

    def __init__(self, text: str, count_tokens: CountTokens) -> None:
        self.text = text
        self._count_tokens = count_tokens
        self._counts: dict[tuple[int, int], int] = {}
        self._chars_a_token = 2.0

    def count(self, start: int, end: int) -> int:
        if start >= end:
            return 0
        if (start, end) not in self._counts:
            if len(self._counts) == _CACHED_COUNTS:
                self._counts.clear()
            self._counts[start, end] = self._count_tokens(start, end)
        return self._counts[start, end]

    def horizon(self, start: int, limit: int) -> int:
        """Return a position that no slice from `start` can pass with only `limit` tokens."""
        enough = limit + _SPARE_TOKENS
        size = int(1.1 * enough * self._chars_a_token) + 1
        while start + size < len(self.text):
            rest_of_word = _REST_OF_WORD.match(self.text, start + size)
            end = rest_of_word.end() if rest_of_word else start + size
            if (tokens := self.count(start, end)) > enough:
                self._chars_a_token = min((end - start) / tokens, _MOST_CHARS_A_TOKEN)
                return end
            size = 2 * (end - start)
        return len(self.text)

    def last_end(self, start: int, ends: Sequence[int], horizon: int, limit: int) -> int | None:
        """Return the last of the sorted `ends` that keeps the slice from `start` within `limit`."""
        lengths = [end - start for end in ends]
        length = _longest(lengths, horizon - start, lambda n: self.count(start, start + n), limit)
        return None if length is None else start + length

    def first_start(self, starts: Sequence[int], end: int, limit: int) -> int | None:
        """Return the first of the sorted `starts` that keeps the slice to `end` within `limit`."""
        if not starts:
            return None
        lengths = [end - start for start in reversed(starts)]
        length = _longest(lengths, lengths[-1], lambda n: self.count(end - n, end), limit)
        return None if length is None else end - length


def _longest(lengths: list[int], most: int, count: Callable[[int], int], limit: int) -> int | None:
    """Return a length whose count is within `limit`, while that of the next length is not.

    Tokens are spread nearly evenly over a text, so a few guesses in proportion usually find the
    answer. Bisection takes over where they do not.
    """
    low, low_length, low_count = -1, 0, 0
    high, high_length, high_count = len(lengths), most, count(most)
    guesses = 0
    while high - low > 1:
        if guesses < _GUESSES:
            guesses += 1
            share = (limit + 0.5 - low_count) / max(1, high_count - low_count)
            index = bisect(lengths, low_length + share * (high_length - low_length)) - 1
            index = min(max(index, low + 1), high - 1)
        else:
            index = (low + high) // 2
        tokens = count(lengths[index])
        if tokens <= limit:
            low, low_length, low_count = index, lengths[index], tokens
        else:
            high, high_length, high_count = index, lengths[index], tokens
    return lengths[low] if low >= 0 else None
