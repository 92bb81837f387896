"""The places where a text chunk may end. Each lies right after text that is not white space."""

import re
from bisect import bisect
from collections.abc import Callable, Iterable
from functools import cached_property
from itertools import pairwise

from kotok.analyzers.sentences.lines import BLANK_LINE, HEADING, LINE
from kotok.chunking.sentence_ends import SentenceEnds
from kotok.text.characters import character_spans

BreakFinder = Callable[[int, int], list[int]]
"""Returns the breaks of one kind that lie after a start, and not after an end."""

_WORD_END = re.compile(r"\S(?!\S)")
_WORD_START = re.compile(r"(?<=\s)\S")
# Two syllables, composed or not, so that a list marker such as 가. does not match.
_STOP_AFTER_KOREAN = re.compile(r"(?:[가-힣]{2}|[\u1100-\u11ff]{4})[.!?]+[\"'”’」』)]*(?!\S)")


class Breaks:
    """Finds each kind of break on first use, so that MeCab runs only if a sentence is needed."""

    def __init__(self, text: str) -> None:
        self._text = text

    def between_parts(self) -> list[BreakFinder]:
        """Return the kinds that are better than the end of a word, the best first."""
        return [
            lambda start, end: _between(self._paragraph_ends, start, end),
            self._sentence_ends_at_line_ends,
            self._sentence_ends,
            lambda start, end: _between(self._inner_sentence_ends, start, end),
            lambda start, end: _between(self._line_ends, start, end),
        ]

    def word_ends(self, start: int, end: int) -> list[int]:
        ends = [match.end() for match in _WORD_END.finditer(self._text, start, end + 1)]
        return ends[: bisect(ends, end)]

    def first_word_end(self, start: int, end: int) -> int | None:
        match = _WORD_END.search(self._text, start, end + 1)
        return match.end() if match and match.end() <= end else None

    def word_starts(self, start: int, end: int) -> list[int]:
        return [match.start() for match in _WORD_START.finditer(self._text, start + 1, end)]

    def character_ends(self, start: int, end: int) -> list[int]:
        return [span[1] for span in character_spans(self._text, start, end)]

    def character_starts(self, start: int, end: int) -> list[int]:
        return [span[0] for span in character_spans(self._text, start, end) if span[0] > start]

    @cached_property
    def _lines(self) -> list[tuple[int, int]]:
        return [line.span() for line in LINE.finditer(self._text)]

    @cached_property
    def _line_ends(self) -> list[int]:
        return self._without_headings(end for _, end in self._lines)

    @cached_property
    def _paragraph_ends(self) -> list[int]:
        gaps = ((end, start) for (_, end), (start, _) in pairwise(self._lines))
        ends = [end for end, next_start in gaps if BLANK_LINE.search(self._text, end, next_start)]
        return self._without_headings([*ends, len(self._text)])

    @cached_property
    def _sentences(self) -> SentenceEnds:
        return SentenceEnds(self._text)

    def _sentence_ends(self, start: int, end: int) -> list[int]:
        return self._without_headings(self._sentences.between(start, end))

    def _sentence_ends_at_line_ends(self, start: int, end: int) -> list[int]:
        """Many texts have no blank lines, and start a new line for each paragraph."""
        if len(self._lines) == 1:
            return []
        return [one for one in _between(self._line_ends, start, end) if self._sentences.has(one)]

    @cached_property
    def _inner_sentence_ends(self) -> list[int]:
        """A long quotation is one sentence to the analyzer, but holds several."""
        return self._without_headings(
            stop.end() for stop in _STOP_AFTER_KOREAN.finditer(self._text)
        )

    def _without_headings(self, ends: Iterable[int]) -> list[int]:
        """A heading belongs with the text after it."""
        return [end for end in ends if end not in self._heading_ends]

    @cached_property
    def _heading_ends(self) -> set[int]:
        lines = self._lines[:-1]
        return {end for start, end in lines if HEADING.match(self._text, start, end)}


def _between(positions: list[int], start: int, end: int) -> list[int]:
    return positions[bisect(positions, start) : bisect(positions, end)]
