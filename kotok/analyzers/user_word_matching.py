"""Finds where user words stand alone in a text, and are not just a part of another word.

MeCab-ko decides this for every pre-tokenizer. These rules affect the ids, so they are part of the
file format, and docs/file-format.md states them. cpp/word_matcher.cpp is the twin of this file.
"""

import functools
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from typing import TYPE_CHECKING

from kotok._util import native_module
from kotok.analyzers.loose_jamo import PLAIN_RULES
from kotok.analyzers.mecab import MecabAnalyzer, native_dictionary, with_rules
from kotok.analyzers.morpheme import Morpheme
from kotok.text.jamo import FINAL_RIEUL, final_consonant, is_syllable
from kotok.user_words.entries import NOUN_TAGS, UserWords

if TYPE_CHECKING:
    from kotok._native import WordMatcher

# Later rules would move the matches of saved tokenizers.
_MECAB = with_rules(MecabAnalyzer(), PLAIN_RULES)
_CONTEXT_CHARS = 12
_NOT_SYLLABLE = re.compile("[^가-힣]")
_DECIMAL = re.compile("[0-9][.,][0-9]")
# A match of this length is unlikely to be an accident.
_LONG_CHARS = 4

_VERB_SUFFIXES = ("XSV", "XSA")
# Particles, endings, the copula and verb suffixes.
_GRAMMATICAL = ("J", "E", "VCP", *_VERB_SUFFIXES)
_MAY_FOLLOW = (*_GRAMMATICAL, "XSN", "NNB", "VX")
# MeCab misreads even these plain particles, when they follow a word that it does not know.
_PARTICLES = re.compile(
    "들?(에서|에게|에|으?로|와|과|까지|부터|보다|처럼|만)?(이?나|[이가을를은는의도만])?"
)

# Common words that take the same particles or endings as a user word with that tag. The three end
# with no final consonant, with ㄹ, and with another consonant.
_STAND_INS = {
    **dict.fromkeys(NOUN_TAGS, ("의자", "연필", "책상")),
    "VV": ("보", "살", "먹"),
    "VA": ("크", "멀", "좋"),
    "MAG": ("매우", "정말", "조금"),
    "MAJ": ("그리고",) * 3,
    "MM": ("여러",) * 3,
    "IC": ("아하",) * 3,
}


# The numbers of `WordMatcher::CharKind` in the native module.
_CHAR_KINDS = defaultdict(int, Mn=1, Mc=1, Me=1, Lu=2, Ll=2, Nd=2, Lo=3)

Match = tuple[int, int, str]
"""The start and the end of a user word in a text, and the word that stands in for it."""


def new_matcher(words: UserWords) -> "Matcher | WordMatcher":
    return native_matcher(words) if native_module.is_built() else Matcher(words)


def native_matcher(words: UserWords) -> "WordMatcher":
    from kotok._native import WordMatcher

    stand_ins = list(dict.fromkeys(_STAND_INS.values()))
    numbers = {tag: stand_ins.index(three) for tag, three in _STAND_INS.items()}
    stand_in_of = [numbers[tag] for tag in words.values()]
    return WordMatcher(native_dictionary(), tuple(words), stand_in_of, stand_ins, _char_kinds())


@functools.cache
def _char_kinds() -> bytes:
    """Unicode has no letters past its first four planes."""
    categories = map(unicodedata.category, map(chr, range(0x40000)))
    return bytes(map(_CHAR_KINDS.__getitem__, categories))


def insert_stand_ins(text: str, matches: list[Match]) -> tuple[str, list[tuple[int, int]]]:
    """Return `text` with a stand-in for each match, and the spans of the stand-ins."""
    parts: list[str] = []
    spans = []
    last_end = shift = 0
    for start, end, stand_in in matches:
        parts += (text[last_end:start], stand_in)
        spans.append((start + shift, start + shift + len(stand_in)))
        shift += len(stand_in) - (end - start)
        last_end = end
    return "".join([*parts, text[last_end:]]), spans


class Matcher:
    """Finds the user words in a text."""

    def __init__(self, words: UserWords) -> None:
        self._words = words
        self._lengths: dict[str, set[int]] = {}
        for word in words:
            self._lengths.setdefault(word[0], set()).add(len(word))

    def matches(self, text: str) -> list[Match]:
        """Going from left to right, take the longest word that stands alone."""
        matches: list[Match] = []
        last_end = 0
        for start, end in self._find_spans(text):
            if start >= last_end and (match := self._match_if_alone(text, last_end, start, end)):
                matches.append(match)
                last_end = end
        return matches

    def _find_spans(self, text: str) -> Iterator[tuple[int, int]]:
        """Yield each span of `text` that equals a user word, the longest first at each start."""
        for start, char in enumerate(text):
            for length in sorted(self._lengths.get(char, ()), reverse=True):
                if start + length <= len(text) and text[start : start + length] in self._words:
                    yield start, start + length

    def _match_if_alone(self, text: str, last_end: int, start: int, end: int) -> Match | None:
        word = text[start:end]
        before = text[max(last_end, start - _CONTEXT_CHARS) : start]
        after = text[end : end + _CONTEXT_CHARS]
        if (before and _joins(before[-1], word[0])) or (after and _joins(word[-1], after[0])):
            return None
        if _DECIMAL.search(before[-2:] + word[0]) or _DECIMAL.search(word[-1] + after[:2]):
            return None
        stand_in = _choose_stand_in(word, self._words[word], after)
        # The syllables that touch a syllable of the word, on each side.
        left = _NOT_SYLLABLE.split(before)[-1] if is_syllable(word[0]) else ""
        right = _NOT_SYLLABLE.split(after)[0] if is_syllable(word[-1]) else ""
        if (left or right) and not _stands_alone(left, word, right, stand_in):
            return None
        return start, end, stand_in


def _joins(left: str, right: str) -> bool:
    """Whether two characters clearly belong to one word or number. MeCab decides for syllables."""
    if unicodedata.category(right)[0] == "M" or "\u1160" <= right <= "\u11ff":
        return True
    if is_syllable(left) or is_syllable(right):
        return False
    categories = {unicodedata.category(char) for char in (left, right)}
    return categories <= {"Lu", "Ll", "Nd"} or categories == {"Lo"}


def _choose_stand_in(word: str, tag: str, after: str) -> str:
    without_final, with_rieul, with_final = _STAND_INS[tag]
    if not is_syllable(word[-1]):  # the particle shows how the word is pronounced
        return with_final if after.startswith(tuple("은이을과으")) else without_final
    final = final_consonant(word[-1])
    if final == FINAL_RIEUL:
        return with_rieul
    return with_final if final else without_final


@functools.lru_cache(maxsize=1 << 15)
def _stands_alone(left: str, word: str, right: str, stand_in: str) -> bool:
    morphemes = _analyze(left + word + right)
    start, end = len(left), len(left) + len(word)
    if left and not _starts_word(morphemes, start, is_long=len(word) >= _LONG_CHARS):
        return False
    return not right or _ends_word(morphemes, start, end, right, stand_in)


def _starts_word(morphemes: list[Morpheme], start: int, is_long: bool) -> bool:
    index = next(index for index, morpheme in enumerate(morphemes) if morpheme.end > start)
    before, first = morphemes[index - 1], morphemes[index]
    if first.start < start:
        return is_long and first.tag == "UNKNOWN"
    in_compound = before.tag in ("XPN", "MM") or (before.tag[0] == "N" and len(before.form) > 1)
    return is_long or (in_compound and not first.tag.startswith(_MAY_FOLLOW))


def _ends_word(morphemes: list[Morpheme], start: int, end: int, right: str, stand_in: str) -> bool:
    is_long, is_particles = end - start >= _LONG_CHARS, bool(_PARTICLES.fullmatch(right))
    tags = _tags_after(stand_in, right)
    only_grammar = is_particles or (bool(tags) and all(tag.startswith(_MAY_FOLLOW) for tag in tags))
    following = next(morpheme for morpheme in morphemes if morpheme.end > end)
    if following.start == end:
        is_word = following.tag != "UNKNOWN" and len(following.form) > 1
        return is_long or only_grammar or is_word or following.tag.startswith(_VERB_SUFFIXES)
    if following.tag == "UNKNOWN":
        return is_long or only_grammar
    if following.start <= start:  # 고양 in 고양이
        return False
    # MeCab wrongly ends 메트포르민도 with the noun 민도, but 한국은행원 really ends with 은행원.
    return is_particles or (is_long and bool(tags) and tags[0].startswith(_GRAMMATICAL))


def _tags_after(stand_in: str, right: str) -> list[str]:
    """Return the tags of `right` after the stand-in, or none if a morpheme covers both."""
    rest = [morpheme for morpheme in _analyze(stand_in + right) if morpheme.end > len(stand_in)]
    return [morpheme.tag for morpheme in rest] if rest[0].start == len(stand_in) else []


def _analyze(eojeol: str) -> list[Morpheme]:
    # Add a word, because at the end of a text MeCab would read a last 의 as part of a noun.
    morphemes = _MECAB.morphemes(f"{eojeol} 것")
    return [morpheme for morpheme in morphemes if morpheme.start < len(eojeol)]
