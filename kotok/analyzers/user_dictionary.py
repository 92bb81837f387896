"""Gives an analyzer the user's words. `add_chunk` in cpp/tagger.cpp is the twin of `analyze`."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator
from itertools import accumulate
from typing import TYPE_CHECKING, Any, cast

from kotok.analyzers.mecab import new_tagger
from kotok.analyzers.morpheme import Morpheme, dictionary_form, shifted, with_parts
from kotok.analyzers.search_words import searchable_words
from kotok.analyzers.user_word_matching import insert_stand_ins, new_matcher
from kotok.user_words.entries import UserWords, WordParts

if TYPE_CHECKING:
    from kotok._native import Tagger, WordMatcher

_PART_TAG = "NNG"

Analyze = Callable[[str], list[Morpheme]]


class UserDictionary:
    """Makes each user word one morpheme, wherever a tokenizer would make it one unit.

    The analyzer sees a stand-in in the word's place. So the word need not win by its cost, as it
    must in an analyzer's own user dictionary.
    """

    def __init__(self, words: UserWords, parts: WordParts) -> None:
        self._words, self._parts = words, parts
        self._matcher = new_matcher(words)

    def __reduce__(self) -> tuple[Any, ...]:
        return UserDictionary, (self._words, self._parts)

    def analyze(self, analyze: Analyze, chunk: str) -> list[Morpheme]:
        matches = self._matcher.matches(chunk)
        masked, spans = insert_stand_ins(chunk, matches)
        found = analyze(masked)
        starts = [morpheme.start for morpheme in found]
        ends = list(accumulate((morpheme.end for morpheme in found), max))

        def between(start: int, end: int, shift: int) -> list[Morpheme]:
            nearby = found[bisect_left(ends, start) : bisect_right(starts, end)]
            return [shifted(one, shift) for one in _clipped(nearby, masked, start, end, analyze)]

        morphemes: list[Morpheme] = []
        masked_start = shift = 0
        for (start, end, _), (stand_in_start, stand_in_end) in zip(matches, spans, strict=True):
            morphemes += between(masked_start, stand_in_start, shift)
            morphemes.append(self._as_morpheme(chunk[start:end], start))
            masked_start, shift = stand_in_end, end - stand_in_end
        return morphemes + between(masked_start, len(masked), shift)

    def native_tagger(self, rules: int) -> "Tagger":
        entries = [(tag, self._part_spans(word)) for word, tag in self._words.items()]
        return new_tagger(rules, cast("WordMatcher", self._matcher), entries)

    def for_search(self) -> "UserDictionary":
        return UserDictionary(*searchable_words(self._words, self._parts))

    def _as_morpheme(self, word: str, start: int) -> Morpheme:
        tag = self._words[word]
        morpheme = Morpheme(word, tag, start, start + len(word), dictionary_form(word, tag))
        parts = [
            Morpheme(word[first:last], _PART_TAG, start + first, start + last, word[first:last])
            for first, last in self._part_spans(word)
        ]
        return with_parts(morpheme, parts)

    def _part_spans(self, word: str) -> list[tuple[int, int]]:
        spans, end = [], 0
        for part in self._parts.get(word, ()):
            start = word.index(part, end)
            end = start + len(part)
            spans.append((start, end))
        return spans


def _clipped(
    morphemes: list[Morpheme], masked: str, start: int, end: int, analyze: Analyze
) -> Iterator[Morpheme]:
    """Yield the morphemes of a span between two stand-ins."""
    for morpheme in morphemes:
        first, last = max(morpheme.start, start), min(morpheme.end, end)
        if (first, last) == (morpheme.start, morpheme.end):
            yield morpheme
        elif rest := masked[first:last].strip(" "):
            # The morpheme reaches into a stand-in, as 책상다리 does. The rest is analyzed alone.
            shift = masked.index(rest, first)
            yield from (shifted(one, shift) for one in analyze(rest))
