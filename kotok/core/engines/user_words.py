"""Makes each user word one unit.

The pre-tokenizer sees a plain word in its place, so it finds the particles as it does elsewhere.
"""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Mapping
from itertools import accumulate

from kotok.core.alignment import spelling_owners
from kotok.core.engines.base import PreTokenizerEngine
from kotok.core.units import UnitRules
from kotok.core.user_words.entries import UserWords
from kotok.core.user_words.matching import Match, Matcher


class UserWordEngine:
    def __init__(self, plain: PreTokenizerEngine, rules: UnitRules, words: UserWords) -> None:
        self.plain = plain
        self._folds = rules.folds_spaces
        self._spellings: Mapping[int, str] = (
            rules.decomposer.spellings() if rules.decomposer else {}
        )
        self._matcher = Matcher(words)

    def split(self, text: str) -> list[str]:
        return self.split_if_matched(text) or self.plain.split(text)

    def count(self, texts: tuple[str, ...], threads: int) -> Counter[str]:
        counts: Counter[str] = Counter()
        others = []
        for text in texts:
            if units := self.split_if_matched(text):
                counts.update(units)
            else:
                others.append(text)
        counts.update(self.plain.count(tuple(others), threads))
        return counts

    def split_if_matched(self, text: str) -> list[str]:
        """Return no units for a text with no user word."""
        text.encode()  # raises on a lone surrogate
        if not (matches := self._matcher.matches(text)):
            return []
        masked, spans = _masked(text, matches)
        units = self.plain.split(masked)
        spelled, ends = "".join(units), list(accumulate(map(len, units)))
        padding = " " * self._folds
        spans = [(start + len(padding), end + len(padding)) for start, end in spans]
        if self._spellings:
            owners = spelling_owners(padding + masked, spelled, self._spellings)
            spans = [(bisect_left(owners, start), bisect_left(owners, end)) for start, end in spans]

        def between(start: int, end: int) -> list[str]:
            first, last = bisect_right(ends, start), bisect_left(ends, end)
            if first >= last:
                return [spelled[start:end]] if start < end else []
            return [
                spelled[start : ends[first]],
                *units[first + 1 : last],
                spelled[ends[last - 1] : end],
            ]

        result: list[str] = []
        done = 0
        for match, (start, end) in zip(matches, spans, strict=True):
            space = padding if spelled[start - 1] == " " else ""
            result += between(done, start - len(space))
            result.append(space + text[match.start : match.end].translate(self._spellings))
            done = end
        return result + between(done, len(spelled))


def _masked(text: str, matches: list[Match]) -> tuple[str, list[tuple[int, int]]]:
    parts: list[str] = []
    spans = []
    done = size = 0
    for start, end, stand_in in matches:
        parts += (text[done:start], stand_in)
        size += start - done + len(stand_in)
        spans.append((size - len(stand_in), size))
        done = end
    return "".join([*parts, text[done:]]), spans
