"""Keeps new pieces off the particles that version 1 of kotok's rules for MeCab-ko misses.

Under those rules, ㆍ수입업자는 is one unknown word. A base keeps its rules, so that stays one unit.
"""

import re
from collections import Counter
from collections.abc import Mapping
from itertools import pairwise

from kotok.analyzers.loose_jamo import PLAIN_RULES
from kotok.core.file_format import Parts
from kotok.pre_tokenizers import Mecab
from kotok.pre_tokenizers.phrases import particle_starts

_LOOSE_JAMO = re.compile("[\u3130-\u318f]")
# With nothing after it, the 의 of ㆍ출판의 is read as a noun.
_NEXT_WORD = " 경우"


def with_particles_apart(counts: Mapping[str, int], parts: Parts) -> Mapping[str, int]:
    """Put NUL, which no piece holds, between each such noun and its particle."""
    stage, decomposer = parts.pre_tokenizer, parts.normalizer.decomposer
    if not (isinstance(stage, Mecab) and stage.rules == PLAIN_RULES):
        return counts
    result = Counter(counts)
    for unit in filter(_LOOSE_JAMO.search, counts):
        text = decomposer.recompose(unit) if decomposer else unit
        space = " " if text.startswith(" ") else ""
        chunk = text.removeprefix(" ")
        if starts := _particle_starts(chunk):
            apart = "\0".join(chunk[start:end] for start, end in pairwise([0, *starts, len(chunk)]))
            if decomposer:
                apart = apart.translate(decomposer.spellings())
            result[space + apart] += result.pop(unit)
    return result


def _particle_starts(chunk: str) -> list[int]:
    """The counts do not say what followed a unit, so read it both last and before a noun."""
    return sorted({*particle_starts(chunk), *particle_starts(chunk + _NEXT_WORD)})
