"""Finds the words that can end a sentence with no punctuation.

Tags alone cannot tell. With no stop after it, MeCab tags the 다 of 갔다 as a connective ending or
as an adverb more often than as a final ending. So the rules use the spelling of the word too.
"""

import functools
import re
from enum import Enum, auto
from typing import ClassVar, Protocol

from kotok.analyzers.morpheme import Morpheme
from kotok.text.chunks import CHUNK_CHARS, spans_of_words
from kotok.text.jamo import final_consonant, is_syllable

_FINALS = 28  # counting the one that stands for no final consonant


class Tagger(Protocol):
    """What the sentence rules need from an analyzer."""

    noun_tags: ClassVar[tuple[str, ...]]
    final_ending_tags: ClassVar[tuple[str, ...]]

    def morphemes(self, text: str) -> list[Morpheme]: ...


class Ending(Enum):
    CLEAR = auto()
    """Hardly ever stands inside a sentence: 갑니다, 가요, 갔다."""
    PLAIN = auto()
    """Is sometimes quoted with no marks: 간다, 맞다."""
    AMBIGUOUS = auto()
    """Also joins clauses: 갔어, 갔니, 갈까."""


def _with_final_of(example: str) -> str:
    """Return a pattern for any syllable that has the same final consonant as `example`."""
    codes = range(ord("가") + final_consonant(example), ord("힣") + 1, _FINALS)
    return f"[{''.join(map(chr, codes))}]"


# These patterns see the last few syllables of a word.
_WORD_END = re.compile("[가-힣]{1,4}$")
_CLEAR_LAST_SYLLABLES = "다요죠까오"
_PAST = _with_final_of("었")
_CLEAR_WITH_ANY_TAG = re.compile(
    f"(?:{_with_final_of('습')}(?:니다|니까|시다|시오)|{_PAST}다|[어아네세까]요)$"
)
_CLEAR_UNLESS_NOUN = re.compile(".[다요죠]$")
_ONLY_LOOKS_FINAL = re.compile("(?:[보마에갖게데로둘쩌시어아여져려러]|들입)다$")
_AMBIGUOUS_WITH_ANY_ENDING_TAG = re.compile(
    f"(?:(?:{_PAST}|[없싶같])[어아지나니음]|[냐줘렴네군]|[^니]까|[는은한인]가|구나|더라|잖아|[거이뭐]야|건가"
    f"|{_with_final_of('을')}래)$"
)
_LOOK_BACK = 4


def find_endings(line: str, tagger: Tagger) -> dict[int, Ending]:
    """Return the kind of each final ending, by the position after it."""
    endings = {}
    final_tags = tagger.final_ending_tags
    # One chunk at a time, so that a long line never has all of its morphemes in memory.
    for start, end in spans_of_words(line, CHUNK_CHARS, CHUNK_CHARS):
        chunk = line[start:end]
        morphemes = tagger.morphemes(chunk)
        for index, (_, tag, _, position, _) in enumerate(morphemes):
            if chunk[position - 1] not in _CLEAR_LAST_SYLLABLES and not _is_ending(tag, final_tags):
                continue
            word = _WORD_END.search(chunk, max(0, position - _LOOK_BACK), position)
            if not word or is_syllable(chunk[position : position + 1]):
                continue
            previous_tag = morphemes[index - 1].tag if index else ""
            if kind := _kind_of(word[0], morphemes[index], previous_tag, tagger):
                endings[start + position] = kind
    return endings


@functools.lru_cache(4096)
def _is_ending(tag: str, final_tags: tuple[str, ...]) -> bool:
    return tag.rpartition("+")[2].startswith(("E", *final_tags))


def _kind_of(word: str, last: Morpheme, previous_tag: str, tagger: Tagger) -> Ending | None:
    tag = last.tag.rpartition("+")[2]
    if _CLEAR_WITH_ANY_TAG.search(word):
        return Ending.CLEAR
    is_tagged_final = tag.startswith(tagger.final_ending_tags)
    if _CLEAR_UNLESS_NOUN.search(word) and not tag.startswith(tagger.noun_tags):
        if not (_is_bare_verb(last, previous_tag) or _ONLY_LOOKS_FINAL.search(word)):
            if not word.endswith("다"):
                return Ending.CLEAR
            # 하다 after a noun makes both verbs, as in 공부하다 잤다, and adjectives.
            return Ending.AMBIGUOUS if previous_tag == "XSV" else Ending.PLAIN
    elif tag.startswith("E") and _AMBIGUOUS_WITH_ANY_ENDING_TAG.search(word):
        return Ending.AMBIGUOUS
    return Ending.AMBIGUOUS if is_tagged_final else None


def _is_bare_verb(last: Morpheme, previous_tag: str) -> bool:
    """A verb's stem with 다 is short for 다가, as in 먹다 남은 밥."""
    if last.form == "다":
        return previous_tag == "VV"
    return last.form == last.lemma and last.tag.startswith("VV")
