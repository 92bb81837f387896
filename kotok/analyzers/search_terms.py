"""Turns a text into terms for BM25 and TF-IDF. cpp/search_terms.cpp is the twin of `find_terms`.

Users' indexes hold these terms, so the rules must never change. docs/search.md states them.
"""

import functools
import re
from collections.abc import Callable, Iterator
from itertools import pairwise
from typing import TYPE_CHECKING, NamedTuple

from kotok._util.texts import check_text
from kotok.analyzers.morpheme import Morpheme
from kotok.errors import KotokError
from kotok.text import unicode_classes
from kotok.text.chunks import WHITE, WHITE_SPACE
from kotok.text.folding import fold
from kotok.text.jamo import is_syllable

if TYPE_CHECKING:
    from kotok._native import Tagger

# The rules need Sejong's tags. The other analyzers have their own.
_ANALYZERS = ("mecab", "mecab-stock", "kiwi", "komoran")

# Each is the start of a tag. UN is a word that the dictionary lacks.
_STEM_TAGS = ("N", "VV", "VA", "VCN", "XR", "M", "IC", "UN")
_SYLLABLE_TAGS = ("NNG", "NNP", "XR", "UN")
_GRAMMAR_TAGS = ("J", "E", "XSV", "XSA", "VCP", "VX")

# The rules look at the kind of each character. A kind is written as one ASCII character.
_DIGIT, _LETTER, _HANGUL, _UNSPACED, _OTHER = "0", "a", "H", "U", "?"
_PUNCTUATION_KINDS = {" ": WHITE_SPACE, ".": ".", ",": ",", "-": "-_", "/": "/&·", "+": "+#%"}
_HANGUL_BLOCKS = "1100-11FF 3131-318E A960-A97F AC00-D7FF"
# Thai, Lao, Myanmar, Khmer, kana and Hanja are written without spaces between words.
_UNSPACED_BLOCKS = "E00-EFF 1000-109F 1780-17FF 3005-30FF 31F0-9FFF F900-FAFF 20000-323AF"

_ITEM = re.compile(r"0+(?:,000(?!0))*(?:\.0+)*|a+|[HU]")
_SIGNS = re.compile(r"\+{1,2}")
_MARKS = ("-", ".", "/")
# Numbers with hyphens are a phone number or a date if they are this long. 3-5 is not 35.
_MIN_JOINED_DIGITS = 7


class _Item(NamedTuple):
    """A number, a run of letters, or one character of Hangul or of an unspaced script."""

    text: str
    kind: str
    start: int
    end: int

    @property
    def is_run(self) -> bool:
        return self.kind in (_DIGIT, _LETTER)


def term_finder(
    name: str, morphemes: Callable[[str], list[Morpheme]], tagger: "Tagger | None"
) -> Callable[[str], list[str]]:
    """Return the `search_terms` of an analyzer. `tagger` is the native twin of its `morphemes`."""
    if name not in _ANALYZERS:
        raise KotokError(
            f"{name} gives no search terms, because its tags are not Sejong's; "
            f"use {', '.join(_ANALYZERS[:-1])} or {_ANALYZERS[-1]}"
        )

    def in_python(folded: str) -> list[str]:
        return find_terms(folded, morphemes(folded))

    find: Callable[[str], list[str]] = in_python
    if tagger:
        from kotok._native import TermFinder

        find = TermFinder(tagger, _kinds()).terms

    def search_terms(text: str) -> list[str]:
        try:
            return find(fold(text))
        except (UnicodeError, TypeError, KotokError):
            check_text(text)  # the position in its message must be one in the caller's text
            raise

    return search_terms


def find_terms(folded: str, morphemes: list[Morpheme]) -> list[str]:
    """Return the terms of a folded text, given its morphemes."""
    kinds = folded.translate(_kinds())
    items = [
        _Item(folded[start:end].replace(",", ""), kinds[start], start, end)
        for start, end in map(re.Match.span, _ITEM.finditer(kinds))
    ]
    return [
        *_stems(morphemes),
        *_item_terms(items, folded, kinds),
        *_codes(items, kinds),
        *_bigrams(items, kinds, morphemes),
    ]


def _stems(morphemes: list[Morpheme]) -> Iterator[str]:
    for morpheme in morphemes:
        if morpheme.tag.startswith(_STEM_TAGS):
            stem = re.sub(WHITE, "", morpheme.lemma)
            yield stem
            yield from (re.sub(WHITE, "", part.form) for part in morpheme.parts)
            # Most syllables of a noun are Hanja with a meaning of their own: 숙소, 숙박.
            if morpheme.tag.startswith(_SYLLABLE_TAGS):
                yield from filter(is_syllable, stem)


def _item_terms(items: list[_Item], folded: str, kinds: str) -> Iterator[str]:
    for item in items:
        if item.kind != _HANGUL:
            yield item.text
        # A Korean word gives several terms, which would outweigh a word that counted only once.
        if item.kind == _LETTER and len(item.text) > 1:
            yield item.text
        if item.text.count(".") > 1:  # a date or a version, and not a decimal number
            yield from item.text.split(".")
        if item.is_run and (signs := _SIGNS.match(kinds, item.end)):
            yield item.text + folded[item.end : signs.end()]


def _codes(items: list[_Item], kinds: str) -> Iterator[str]:
    """Yield g991n and smg991n for sm-g991n. Two runs in a row are left to `_bigrams`."""
    runs = [item for item in items if item.is_run]
    for code in _groups(runs, kinds, ("", "-")):
        segments = _groups(code, kinds, ("",))
        yield from (_joined(segment) for segment in segments if len(segment) > 2)
        is_numeric = all(run.kind == _DIGIT for run in code)
        is_long = len(_joined(code)) >= _MIN_JOINED_DIGITS if is_numeric else len(code) > 2
        if len(segments) > 1 and is_long:
            yield _joined(code)


def _groups(runs: list[_Item], kinds: str, gaps: tuple[str, ...]) -> list[list[_Item]]:
    """Group the runs that have only one of `gaps` between them."""
    groups: list[list[_Item]] = []
    for run in runs:
        if groups and kinds[groups[-1][-1].end : run.start] in gaps:
            groups[-1].append(run)
        else:
            groups.append([run])
    return groups


def _joined(runs: list[_Item]) -> str:
    return "".join(run.text for run in runs)


def _bigrams(items: list[_Item], kinds: str, morphemes: list[Morpheme]) -> Iterator[str]:
    grammar: set[int] = set()
    content: set[int] = set()
    for morpheme in morphemes:
        positions = grammar if morpheme.tag.startswith(_GRAMMAR_TAGS) else content
        positions.update(range(morpheme.start, morpheme.end))
    grammar -= content  # Kiwi puts both 가 and 았 at 갔

    for left, right in pairwise(items):
        in_grammar = (left.start in grammar, right.start in grammar)
        if left.end == right.start:
            is_bigram = not all(in_grammar)
        else:
            is_bigram = not any(in_grammar) and _joins(left, kinds[left.end : right.start], right)
        if is_bigram:
            yield left.text + right.text


def _joins(left: _Item, gap: str, right: _Item) -> bool:
    """Check whether people also type two items without the gap between them."""
    if left.kind == right.kind == _DIGIT:
        return False
    if left.kind == right.kind == _LETTER:
        return gap in _MARKS
    return gap in _MARKS or not gap.strip(" ")


@functools.cache
def _kinds() -> bytes:
    """Return the kind of each code point, up to the last letter in Unicode."""
    classes = unicode_classes.LETTERS + unicode_classes.COMBINING_MARKS + unicode_classes.NUMBERS
    letters = unicode_classes.ranges(classes)
    kinds = bytearray(_OTHER.encode()) * (max(last for _, last in letters) + 1)
    for first, last in letters:
        kinds[first : last + 1] = _LETTER.encode() * (last + 1 - first)
    for kind, blocks in (
        (_DIGIT, "30-39"),
        (_HANGUL, _HANGUL_BLOCKS),
        (_UNSPACED, _UNSPACED_BLOCKS),
    ):
        for first, last in unicode_classes.ranges(blocks):
            block = slice(first, last + 1)
            kinds[block] = kinds[block].replace(_LETTER.encode(), kind.encode())
    for kind, chars in _PUNCTUATION_KINDS.items():
        for char in chars:
            kinds[ord(char)] = ord(kind)
    return bytes(kinds)
