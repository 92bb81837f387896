"""Finds nouns with no dictionary: a noun is what comes before several different particles."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from kotok.text.jamo import FINAL_RIEUL, final_consonant, is_syllable

WORD = re.compile("[A-Za-z0-9가-힣]+")

_HANGUL = re.compile("[가-힣]")
# Such digits make amounts and references (3개월, 제12조), unlike those of 코로나19.
_REFERENCE = re.compile("^[0-9]|[0-9][가-힣]|제[0-9]")
_MAX_NOUN_CHARS = 20

_AFTER_CONSONANT = {"이", "을", "은", "과", "과의", "과는", "이나", "이란", "이며"}
_AFTER_VOWEL = {"가", "를", "는", "와", "와의", "와는", "나", "란"}
_PARTICLES = {
    *_AFTER_CONSONANT,
    *_AFTER_VOWEL,
    *(ro + more for ro in ("로", "으로") for more in ("", "는", "도", "서", "써", "부터")),
    *(place + more for place in ("에", "에서", "에게") for more in ("", "는", "도", "의")),
    *("들" + more for more in ("", "이", "은", "의", "을")),
    *(verb + more for verb in ("하", "되") for more in ("다", "는", "고", "여", "어", "며", "기")),
    *("한", "할", "한다", "했다", "된", "될", "된다"),
    *("의", "도", "만", "까지", "부터", "보다", "처럼", "이다", "입니다"),
}
# How the particles start that no verb stem takes, as it takes 은, 는 and 을.
_ONLY_AFTER_NOUNS = "이가를의에으로과와들"
SUREST = "을를의에"
"""Particles that are seldom the last syllable of anything else."""


class Noun(NamedTuple):
    word: str
    occurrences: int
    particles: Counter[str]


def find_nouns(word_counts: Mapping[str, int], min_count: int) -> Iterator[Noun]:
    particles: dict[str, Counter[str]] = {}
    for word, count in word_counts.items():
        for end in range(max(2, len(word) - 4), min(len(word), _MAX_NOUN_CHARS + 1)):
            if word[end:] in _PARTICLES and _agrees(word[end - 1], word[end:]):
                particles.setdefault(word[:end], Counter())[word[end:]] = count
    for stem, taken in particles.items():
        occurrences = taken.total() + word_counts.get(stem, 0)
        # 에, 에서 and 에는 may all be the end of one longer word.
        kinds = {particle[0] for particle in taken}
        is_varied = len(kinds) >= 2 and not kinds.isdisjoint(_ONLY_AFTER_NOUNS)
        stands_alone = word_counts.get(stem, 0) >= 2 and not kinds.isdisjoint(SUREST)
        if (
            occurrences >= min_count
            and (is_varied or stands_alone)
            and _HANGUL.search(stem)
            and not _REFERENCE.search(stem)
        ):
            yield Noun(stem, occurrences, taken)


def _agrees(last: str, particle: str) -> bool:
    if not is_syllable(last):
        return True
    final = final_consonant(last)
    if particle[0] in "으로":
        return (particle[0] == "로") == (final in (0, FINAL_RIEUL))
    return particle not in (_AFTER_VOWEL if final else _AFTER_CONSONANT)
