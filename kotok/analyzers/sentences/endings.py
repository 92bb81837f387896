"""Finds the words that can end a sentence with no punctuation, and the stops outside words.

Tags alone cannot tell. With no stop after it, MeCab tags the 다 of 갔다 as a connective ending or
as an adverb more often than as a final ending. So the rules use the spelling of the word too.
"""

import functools
import re
from bisect import bisect_left
from collections.abc import Iterator
from enum import Enum, auto
from typing import ClassVar, Protocol

from kotok.analyzers.morpheme import Morpheme
from kotok.analyzers.sentences.tails import STOP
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
# 요 may follow any phrase, as in 저는요 그게 싫어요.
_POLITE_PHRASE = re.compile("(?:[는은고서면]|[는은한인]데)요$")
_PAST_DA = re.compile(f"{_PAST}다$")
_SHORT_PAST_VERB = re.compile(rf" [가-힣]?{_PAST}다\b")
_VERBS_OF_RETURN = ("오다", "가다", "나오다", "들어오다", "놓다", "켜다", "빼다")
_LOOK_BACK = 4


def read_words(line: str, tagger: Tagger) -> tuple[dict[int, Ending], list[int]]:
    """Return the kind of each final ending by the position after it, and where stops start."""
    endings: dict[int, Ending] = {}
    stops: list[int] = []
    # One chunk at a time, so that a long line never has all of its morphemes in memory.
    for start, end in spans_of_words(line, CHUNK_CHARS, CHUNK_CHARS):
        chunk = line[start:end]
        morphemes = tagger.morphemes(chunk)
        for position, kind in _endings(chunk, morphemes, tagger):
            endings[start + position] = kind
        stops += (start + position for position in _stops(chunk, morphemes, tagger))
    return endings, stops


def _stops(chunk: str, morphemes: list[Morpheme], tagger: Tagger) -> Iterator[int]:
    """Leave out the stops that are part of a noun, such as the user word 야호!"""
    for stop in STOP.finditer(chunk):
        count = bisect_left(morphemes, stop.start(), key=lambda morpheme: morpheme.start)
        before = morphemes[count - 1] if count else None
        if not (before and before.end > stop.start() and before.tag.startswith(tagger.noun_tags)):
            yield stop.start()


def _endings(chunk: str, morphemes: list[Morpheme], tagger: Tagger) -> Iterator[tuple[int, Ending]]:
    final_tags = tagger.final_ending_tags
    for index, (_, tag, _, position, _) in enumerate(morphemes):
        if chunk[position - 1] not in _CLEAR_LAST_SYLLABLES and not _is_ending(tag, final_tags):
            continue
        word = _WORD_END.search(chunk, max(0, position - _LOOK_BACK), position)
        if not word or is_syllable(chunk[position : position + 1]):
            continue
        following = morphemes[index + 1 : index + 2]
        if following and _PAST_DA.search(word[0]) and _undoes(following[0], chunk, position):
            continue
        previous_tag = morphemes[index - 1].tag if index else ""
        if kind := _kind_of(word[0], morphemes[index], previous_tag, tagger):
            yield position, kind


def _undoes(following: Morpheme, chunk: str, position: int) -> bool:
    """Before a verb that undoes it, 갔다 is short for 갔다가: 갔다 와서, 껐다 켰다."""
    if not following.tag.startswith(("VV", "VX")):
        return False
    return following.lemma in _VERBS_OF_RETURN or bool(_SHORT_PAST_VERB.match(chunk, position))


@functools.lru_cache(4096)
def _is_ending(tag: str, final_tags: tuple[str, ...]) -> bool:
    return tag.rpartition("+")[2].startswith(("E", *final_tags))


def _kind_of(word: str, last: Morpheme, previous_tag: str, tagger: Tagger) -> Ending | None:
    tag = last.tag.rpartition("+")[2]
    if _CLEAR_WITH_ANY_TAG.search(word):
        return Ending.AMBIGUOUS if tag.startswith(tagger.noun_tags) else Ending.CLEAR
    if _POLITE_PHRASE.search(word) and not tag.startswith(tagger.noun_tags):
        return Ending.PLAIN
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
