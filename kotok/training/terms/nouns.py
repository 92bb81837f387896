"""Finds nouns with no dictionary: a noun is what comes before several different particles."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from kotok.text.jamo import FINAL_RIEUL, final_consonant, is_syllable

WORD = re.compile("[A-Za-z0-9가-힣]+")

_HANGUL = re.compile("[가-힣]")
# Matches amounts and references, such as 3개월 and 제12조, but not a name such as 코로나19.
_REFERENCE = re.compile("^[0-9]|[0-9][가-힣]|제[0-9]")
_MAX_NOUN_CHARS = 20


def _combine(starts: list[str], ends: list[str]) -> set[str]:
    return {start + end for start in starts for end in ends}


_AFTER_CONSONANT = {"이", "을", "은", "과", "과의", "과는", "이나", "이란", "이며"}
_AFTER_VOWEL = {"가", "를", "는", "와", "와의", "와는", "나", "란"}
_PARTICLES = _AFTER_CONSONANT | _AFTER_VOWEL
_PARTICLES |= {"의", "도", "만", "까지", "부터", "보다", "처럼", "이다", "입니다"}
_PARTICLES |= _combine(["로", "으로"], ["", "는", "도", "서", "써", "부터"])
_PARTICLES |= _combine(["에", "에서", "에게"], ["", "는", "도", "의"])
_PARTICLES |= _combine(["들"], ["", "이", "은", "의", "을"])
# The verbs 하다 and 되다 also show that a noun comes before them.
_PARTICLES |= _combine(["하", "되"], ["다", "는", "고", "여", "어", "며", "기"])
_PARTICLES |= {"한", "할", "한다", "했다", "된", "될", "된다"}
# The first syllables of the particles that follow only nouns. 은 and 는 also follow verb stems.
_ONLY_AFTER_NOUNS = "이가를의에으로과와들"
RELIABLE_PARTICLES = "을를의에"
"""Particles that are seldom the last syllable of any other word."""


class Noun(NamedTuple):
    """A likely noun, with how often each particle follows it."""

    word: str
    occurrences: int
    particles: Counter[str]


def find_nouns(word_counts: Mapping[str, int], min_count: int) -> Iterator[Noun]:
    particles_by_stem: dict[str, Counter[str]] = {}
    for word, count in word_counts.items():
        for end in range(max(2, len(word) - 4), min(len(word), _MAX_NOUN_CHARS + 1)):
            if word[end:] in _PARTICLES and _can_follow(word[end - 1], word[end:]):
                particles_by_stem.setdefault(word[:end], Counter())[word[end:]] = count
    for stem, particles in particles_by_stem.items():
        occurrences = particles.total() + word_counts.get(stem, 0)
        # 에, 에서 and 에는 count as one particle, since the 에 may belong to a longer noun.
        initials = {particle[0] for particle in particles}
        is_varied = len(initials) >= 2 and not initials.isdisjoint(_ONLY_AFTER_NOUNS)
        stands_alone = word_counts.get(stem, 0) >= 2 and not initials.isdisjoint(RELIABLE_PARTICLES)
        is_korean_word = _HANGUL.search(stem) and not _REFERENCE.search(stem)
        if occurrences >= min_count and (is_varied or stands_alone) and is_korean_word:
            yield Noun(stem, occurrences, particles)


def _can_follow(last_char: str, particle: str) -> bool:
    """Whether the particle has the right form, as with 을 after a consonant or 를 after a vowel."""
    if not is_syllable(last_char):
        return True
    final = final_consonant(last_char)
    if particle[0] in "으로":
        return (particle[0] == "로") == (final in (0, FINAL_RIEUL))
    return particle not in (_AFTER_VOWEL if final else _AFTER_CONSONANT)
