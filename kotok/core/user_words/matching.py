"""Finds where user words stand as words, and not as parts of others.

MeCab-ko judges for every pre-tokenizer. These rules decide ids: docs/file-format.md states them.
"""

import functools
import re
import unicodedata
from collections.abc import Iterator
from operator import add
from typing import NamedTuple

from kotok.analyzers.mecab import MecabAnalyzer
from kotok.analyzers.morpheme import Morpheme
from kotok.core.user_words.entries import NOUN_TAGS, UserWords
from kotok.text.jamo import FINAL_RIEUL, final_consonant, is_syllable

_CONTEXT = 12
_HANGUL_AFTER = re.compile(f"[가-힣]{{0,{_CONTEXT}}}")
_DECIMAL = re.compile("[0-9][.,][0-9]")
# A match this long is no accident.
_LONG = 4

_VERB_SUFFIXES = ("XSV", "XSA")
# With particles, endings and the copula.
_GRAMMATICAL = ("J", "E", "VCP", *_VERB_SUFFIXES)
_MAY_FOLLOW = (*_GRAMMATICAL, "XSN", "NNB", "VX")
# After a word that it does not know, MeCab misreads even these.
_PARTICLES = re.compile(
    "들?(에서|에게|에|으?로|와|과|까지|부터|보다|처럼|만)?(이?나|[이가을를은는의도만])?"
)

# Plain words that take the same particles or endings: with no final consonant, ㄹ, or another.
_STAND_INS = {
    **dict.fromkeys(NOUN_TAGS, ("의자", "연필", "책상")),
    "VV": ("보", "살", "먹"),
    "VA": ("크", "멀", "좋"),
    "MAG": ("매우", "정말", "조금"),
    "MAJ": ("그리고",) * 3,
    "MM": ("여러",) * 3,
    "IC": ("아하",) * 3,
}


class Match(NamedTuple):
    start: int
    end: int
    stand_in: str
    """What the pre-tokenizer sees in its place."""


class Matcher:
    def __init__(self, words: UserWords) -> None:
        self._words = words
        lengths: dict[str, set[int]] = {}
        for word in words:
            lengths.setdefault(word[:2], set()).add(len(word))
        self._lengths = {start: sorted(found, reverse=True) for start, found in lengths.items()}
        self._has_single_characters = any(len(start) == 1 for start in lengths)

    def matches(self, text: str) -> list[Match]:
        """From the left, take the longest word that stands alone."""
        found: list[Match] = []
        done = 0
        for start, negative_length in sorted(self._candidates(text)):
            end = start - negative_length
            if start >= done and (match := self._judged(text, done, start, end)):
                found.append(match)
                done = end
        return found

    def _candidates(self, text: str) -> Iterator[tuple[int, int]]:
        starts = self._lengths.keys() & map(add, text, text[1:])
        if self._has_single_characters:
            starts |= self._lengths.keys() & text
        if len(starts) < 100:
            places: Iterator[tuple[int, str]] = (
                (at, start) for start in starts for at in _places(text, start)
            )
        else:  # a search for each would be quadratic
            pairs = ((at, text[at : at + size]) for at in range(len(text)) for size in (1, 2))
            places = (pair for pair in pairs if pair[1] in starts)
        for at, start in places:
            for length in self._lengths[start]:
                if at + length <= len(text) and text[at : at + length] in self._words:
                    yield at, -length

    def _judged(self, text: str, done: int, start: int, end: int) -> Match | None:
        word = text[start:end]
        before, after = text[max(done, start - _CONTEXT) : start], text[end : end + _CONTEXT]
        if (before and _joins(before[-1], word[0])) or (after and _joins(word[-1], after[0])):
            return None
        if _DECIMAL.search(before[-2:] + word[0]) or _DECIMAL.search(word[-1] + after[:2]):
            return None
        stand_in = _stand_in(word, self._words[word], after)
        left = _hangul_at_start(before[::-1])[::-1] if is_syllable(word[0]) else ""
        right = _hangul_at_start(after) if is_syllable(word[-1]) else ""
        if (left or right) and not _stands_alone(left, word, right, stand_in):
            return None
        return Match(start, end, stand_in)


def _places(text: str, part: str) -> Iterator[int]:
    at = text.find(part)
    while at >= 0:
        yield at
        at = text.find(part, at + 1)


def _hangul_at_start(text: str) -> str:
    found = _HANGUL_AFTER.match(text)
    return found[0] if found else ""


def _joins(left: str, right: str) -> bool:
    """Whether two characters are plainly of one word or number. Syllables need a closer look."""
    if unicodedata.category(right)[0] == "M" or "\u1160" <= right <= "\u11ff":
        return True
    if is_syllable(left) or is_syllable(right):
        return False
    kinds = {unicodedata.category(char) for char in (left, right)}
    return kinds <= {"Lu", "Ll", "Nd"} or kinds == {"Lo"}


def _stand_in(word: str, tag: str, after: str) -> str:
    open_ended, with_rieul, closed = _STAND_INS[tag]
    if not is_syllable(word[-1]):  # the particle tells how it is read
        return closed if after.startswith(tuple("은이을과으")) else open_ended
    final = final_consonant(word[-1])
    return with_rieul if final == FINAL_RIEUL else closed if final else open_ended


@functools.lru_cache(maxsize=1 << 15)
def _stands_alone(left: str, word: str, right: str, stand_in: str) -> bool:
    found = _morphemes(left + word + right)
    start, end = len(left), len(left) + len(word)
    is_long = len(word) >= _LONG
    return (not left or _starts_a_word(found, start, is_long)) and (
        not right or _ends_a_word(found, start, end, right, stand_in)
    )


def _starts_a_word(found: list[Morpheme], start: int, is_long: bool) -> bool:
    at = next(at for at, one in enumerate(found) if one.end > start)
    if found[at].start < start:
        return is_long and found[at].tag == "UNKNOWN"
    before = found[at - 1]
    in_compound = before.tag in ("XPN", "MM") or (before.tag[0] == "N" and len(before.form) > 1)
    return is_long or (in_compound and not found[at].tag.startswith(_MAY_FOLLOW))


def _ends_a_word(found: list[Morpheme], start: int, end: int, right: str, stand_in: str) -> bool:
    is_long, is_particles = end - start >= _LONG, bool(_PARTICLES.fullmatch(right))
    rest = _following(stand_in, right)
    only_grammar = is_particles or (bool(rest) and all(x.tag.startswith(_MAY_FOLLOW) for x in rest))
    following = next(one for one in found if one.end > end)
    if following.start == end:
        is_word = following.tag != "UNKNOWN" and len(following.form) > 1
        return is_long or only_grammar or is_word or following.tag.startswith(_VERB_SUFFIXES)
    if following.tag == "UNKNOWN":
        return is_long or only_grammar
    if following.start <= start:  # 고양 in 고양이
        return False
    # MeCab ends 메트포르민도 with the noun 민도; but 한국은행원 really ends with 은행원.
    return is_particles or (is_long and bool(rest) and rest[0].tag.startswith(_GRAMMATICAL))


def _following(stand_in: str, right: str) -> list[Morpheme]:
    """Return what `right` is after a word that MeCab knows, unless it joins that word."""
    rest = [one for one in _morphemes(stand_in + right) if one.end > len(stand_in)]
    return rest if rest[0].start == len(stand_in) else []


def _morphemes(eojeol: str) -> list[Morpheme]:
    # At the end of a text, MeCab would take a last 의 for part of a noun.
    return [one for one in MecabAnalyzer().morphemes(f"{eojeol} 것") if one.start < len(eojeol)]
