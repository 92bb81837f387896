"""Makes each user word one unit.

The pre-tokenizer sees a common word, the stand-in, in place of each user word. So it finds the
particles after a user word just as it does elsewhere.
"""

from bisect import bisect_left, bisect_right
from collections import Counter
from itertools import accumulate

from kotok.analyzers.user_word_matching import Match, Matcher
from kotok.core.alignment import source_positions
from kotok.core.engines.base import Encode, ModelEngine, PreTokenizerEngine
from kotok.core.units import UnitRules
from kotok.normalizers.base import Span
from kotok.user_words.entries import UserWords


class UserWordEngine:
    """Wraps the engine `plain`. A text with no user word goes straight to that faster engine."""

    def __init__(self, plain: PreTokenizerEngine, rules: UnitRules, words: UserWords) -> None:
        self.plain = plain
        self._padding = " " if rules.folds_spaces else ""
        self._space = " " if rules.folds_spaces or rules.follows_pattern else ""
        self._spellings = rules.decomposer.spellings() if rules.decomposer else {}
        self._matcher = Matcher(words)

    def split(self, text: str) -> list[str]:
        return self._split_if_matched(text) or self.plain.split(text)

    def count(self, texts: tuple[str, ...], threads: int) -> Counter[str]:
        counts: Counter[str] = Counter()
        plain_texts = []
        for text in texts:
            if units := self._split_if_matched(text):
                counts.update(units)
            else:
                plain_texts.append(text)
        counts.update(self.plain.count(tuple(plain_texts), threads))
        return counts

    def encode(
        self, texts: tuple[str, ...], threads: int, model: ModelEngine, encode_plain: Encode
    ) -> list[list[int]]:
        """Return the ids of each text. `encode_plain` gets the texts that have no user word."""
        splits = map(self._split_if_matched, texts)
        rows = [model.encode(tuple(units)) if units else None for units in splits]
        plain_texts = tuple(text for text, ids in zip(texts, rows, strict=True) if ids is None)
        plain_rows = iter(encode_plain(plain_texts, threads))
        return [next(plain_rows) if ids is None else ids for ids in rows]

    def _split_if_matched(self, text: str) -> list[str]:
        """Return the units of `text`, or an empty list if it has no user word."""
        text.encode()  # raises on a lone surrogate
        if not (matches := self._matcher.matches(text)):
            return []
        masked, spans = _insert_stand_ins(text, matches, len(self._padding))
        units = self.plain.split(masked)
        joined, ends = "".join(units), list(accumulate(map(len, units)))
        if self._spellings:
            origin = source_positions(self._padding + masked, joined, self._spellings)
            spans = [(bisect_left(origin, start), bisect_left(origin, end)) for start, end in spans]

        def units_between(start: int, end: int) -> list[str]:
            first, last = bisect_right(ends, start), bisect_left(ends, end)
            if first >= last:
                return [joined[start:end]] if start < end else []
            head, tail = joined[start : ends[first]], joined[ends[last - 1] : end]
            return [head, *units[first + 1 : last], tail]

        result: list[str] = []
        last_end = 0
        for match, (start, end) in zip(matches, spans, strict=True):
            space = self._space if start > last_end and joined[start - 1] == " " else ""
            result += units_between(last_end, start - len(space))
            result.append(space + text[match.start : match.end].translate(self._spellings))
            last_end = end
        return result + units_between(last_end, len(joined))


def _insert_stand_ins(text: str, matches: list[Match], shift: int) -> tuple[str, list[Span]]:
    """Return `text` with a stand-in for each match, and the stand-ins' spans moved by `shift`."""
    parts: list[str] = []
    spans = []
    last_end = 0
    for start, end, stand_in in matches:
        parts += (text[last_end:start], stand_in)
        spans.append((start + shift, start + shift + len(stand_in)))
        shift += len(stand_in) - (end - start)
        last_end = end
    return "".join([*parts, text[last_end:]]), spans
