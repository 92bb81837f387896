"""Splits a text into text chunks, each as long as its budget and the best kind of break allow."""

import re
from bisect import bisect, bisect_left
from collections.abc import Iterator

from kotok.chunking.breaks import BreakFinder, Breaks
from kotok.chunking.measuring import NEAR_WORD_CHARS, CountTokens, Ruler
from kotok.chunking.text_chunk import TextChunk
from kotok.errors import KotokError
from kotok.text.characters import LONGEST_CHARACTER

# A chunk is tiny if its new text takes less than this share of the room for new text.
_TINY_SHARE = 0.25
_NOT_WHITE = re.compile(r"\S")


class Splitter:
    """Splits one text.

    A chunk's overlap starts at `start`, and its new text starts at `new_start`. Every chunk has new
    text and starts after the one before, so the splitting always comes to an end.
    """

    def __init__(self, text: str, count_tokens: CountTokens, max_tokens: int, overlap: int) -> None:
        self._text = text.rstrip()
        self._ruler = Ruler(self._text, count_tokens)
        self._breaks = Breaks(self._text)
        self._max_tokens = max_tokens
        self._overlap = overlap
        self._room = max_tokens - overlap

    def text_chunks(self) -> Iterator[TextChunk]:
        start = end = 0
        while end < len(self._text):
            new_start = self._skip_space(end)
            start = (
                self._overlap_start(start, end, new_start) if self._overlap and end else new_start
            )
            end = self._best_end(start, new_start, self._ruler.count(start, end))
            yield TextChunk(self._text[start:end], start, end)

    def _best_end(self, start: int, new_start: int, overlap_tokens: int) -> int:
        ruler, breaks, max_tokens = self._ruler, self._breaks, self._max_tokens
        horizon = ruler.horizon(start, max_tokens)
        if horizon == len(self._text) and ruler.count(start, horizon) <= max_tokens:
            return horizon
        horizon = max(horizon, self._first_step(new_start))
        enough = overlap_tokens + _TINY_SHARE * (max_tokens - overlap_tokens)
        # With each kind of break comes the most tokens of a part that can be kept whole.
        kinds = [(find, self._room) for find in breaks.between_parts()]
        kinds += [(breaks.word_ends, max_tokens), (breaks.character_ends, max_tokens)]
        tiny_end = None
        for find, whole_part_tokens in kinds:
            ends = find(new_start, horizon)
            end = ruler.last_end(start, ends, horizon, max_tokens)
            if end is None:
                continue
            if ruler.count(start, end) >= enough:
                return self._avoid_tiny_rest(start, ends[: bisect(ends, end)], enough)
            if self._next_part_fits(find, end, whole_part_tokens):
                return end  # a tiny chunk is better than cutting what could stay whole
            tiny_end = end
        if tiny_end is None:
            raise self._too_small_error(new_start)
        return tiny_end

    def _next_part_fits(self, find: BreakFinder, end: int, limit: int) -> bool:
        start = self._skip_space(end)
        part_ends = find(start, self._ruler.horizon(start, limit))
        return bool(part_ends) and self._ruler.count(start, part_ends[0]) <= limit

    def _avoid_tiny_rest(self, start: int, ends: list[int], enough: float) -> int:
        """Return the last of `ends`, or an earlier one if the last chunk would be tiny."""
        ruler, text_end = self._ruler, len(self._text)
        tiny = int(_TINY_SHARE * self._room)
        if text_end - ends[-1] > ends[-1] - start:
            return ends[-1]
        rest_starts = list(map(self._skip_space, ends))
        tiny_start = ruler.first_start(rest_starts, text_end, tiny)
        if tiny_start is None or tiny_start == rest_starts[0]:
            return ends[-1]
        index = bisect_left(rest_starts, tiny_start) - 1
        rest_fits = ruler.count(rest_starts[index], text_end) <= self._room
        if rest_fits and enough <= ruler.count(start, ends[index]) <= self._max_tokens:
            return ends[index]
        return ends[-1]

    def _overlap_start(self, start: int, end: int, new_start: int) -> int:
        """Return where the chunk after `start:end` starts."""
        ruler = self._ruler
        starts = self._breaks.word_starts(start, end)
        best = ruler.first_start(starts, end, self._overlap) or end
        if 2 * ruler.count(best, end) < self._overlap and self._follows_long_word(start, best):
            starts = self._breaks.character_starts(start, end)
            best = min(best, ruler.first_start(starts, end, self._overlap) or end)
        # The overlap gives way if it leaves no room for the next word.
        step = self._first_step(new_start)
        if best < end and ruler.count(best, step) > self._max_tokens:
            starts = starts[bisect(starts, best) :]
            best = ruler.first_start(starts, step, self._max_tokens) or end
        return best if best < end and ruler.count(best, end) <= self._overlap else new_start

    def _follows_long_word(self, start: int, position: int) -> bool:
        """Whether the word before `position` alone has more tokens than the overlap."""
        word_start = [start, *self._breaks.word_starts(start, position)][-1]
        word_end = word_start + len(self._text[word_start:position].rstrip())
        return self._ruler.count(word_start, word_end) > self._overlap

    def _first_step(self, new_start: int) -> int:
        """Return the end of the next word if a chunk can hold it, or else of the next character."""
        word_end = self._breaks.first_word_end(new_start, new_start + NEAR_WORD_CHARS)
        if word_end and self._ruler.count(new_start, word_end) <= self._max_tokens:
            return word_end
        return self._character_end(new_start)

    def _character_end(self, start: int) -> int:
        end = min(start + LONGEST_CHARACTER, len(self._text))
        return self._breaks.character_ends(start, end)[0]

    def _skip_space(self, position: int) -> int:
        found = _NOT_WHITE.search(self._text, position)
        return found.start() if found else len(self._text)

    def _too_small_error(self, start: int) -> KotokError:
        end = self._character_end(start)
        tokens = self._ruler.count(start, end)
        return KotokError(
            f"the character {self._text[start:end]!r} at position {start} takes {tokens} tokens, "
            f"but a chunk may have only {self._max_tokens}; allow at least {tokens} tokens"
        )
