"""Makes each user word one unit. `split_around_user_words` in cpp/pre_tokenizer.cpp is the twin.

The pre-tokenizer sees a common word, the stand-in, in place of each user word. So it finds the
particles after a user word just as it does elsewhere.
"""

from bisect import bisect_left, bisect_right
from collections import Counter
from itertools import accumulate

from kotok.analyzers.user_word_matching import insert_stand_ins, new_matcher
from kotok.core.alignment import source_positions
from kotok.core.engines.base import PreTokenizerEngine
from kotok.core.units import FollowingNoun, UnitRules
from kotok.user_words.entries import UserWords


class UserWordEngine:
    """Wraps the engine `plain`, of a pre-tokenizer that has no native twin."""

    def __init__(self, plain: PreTokenizerEngine, rules: UnitRules, words: UserWords) -> None:
        self._plain = plain
        self._padding = " " if rules.folds_spaces else ""
        self._space = " " if rules.folds_spaces or rules.follows_pattern else ""
        self._spellings = rules.decomposer.spellings() if rules.decomposer else {}
        self._matcher = new_matcher(words)

    def split(self, text: str) -> list[str]:
        return self._split_if_matched(text) or self._plain.split(text)

    def count(self, texts: tuple[str, ...], threads: int) -> Counter[str]:
        return Counter(unit for text in texts for unit in self.split(text))

    def _split_if_matched(self, text: str) -> list[str]:
        """Return the units of `text`, or an empty list if it has no user word."""
        text.encode()  # raises on a lone surrogate
        if not (matches := self._matcher.matches(text)):
            return []
        masked, spans = insert_stand_ins(text, matches)
        spans = [(start + len(self._padding), end + len(self._padding)) for start, end in spans]
        units = self._plain.split(masked)
        joined, ends = "".join(units), list(accumulate(map(len, units)))
        if self._spellings:
            origin = source_positions(self._padding + masked, joined, self._spellings)
            spans = [(bisect_left(origin, start), bisect_left(origin, end)) for start, end in spans]

        def units_between(start: int, end: int) -> list[str]:
            first, last = bisect_right(ends, start), bisect_left(ends, end)
            if first >= last:
                return [joined[start:end]] if start < end else []
            head, tail = joined[start : ends[first]], joined[ends[last - 1] : end]
            if isinstance(units[last], FollowingNoun):
                tail = FollowingNoun(tail)
            return [head, *units[first + 1 : last], tail]

        result: list[str] = []
        last_end = 0
        for (word_start, word_end, _), (start, end) in zip(matches, spans, strict=True):
            space = self._space if start > last_end and joined[start - 1] == " " else ""
            result += units_between(last_end, start - len(space))
            result.append(space + text[word_start:word_end].translate(self._spellings))
            last_end = end
        return result + units_between(last_end, len(joined))
