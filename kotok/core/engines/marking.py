"""Counts units with marks in them. `find_marks` in cpp/pre_tokenizer.cpp is the twin."""

import re
from collections import Counter
from collections.abc import Container

from kotok.core.engines.base import PreTokenizerEngine
from kotok.pre_tokenizers.phrases import particle_starts
from kotok.text.chunks import chunks
from kotok.text.marks import MARK

_SYLLABLE = re.compile("[가-힣]")


class MarkingEngine:
    """Wraps the engine `plain`, whose units must join to the text, after any added space."""

    def __init__(self, plain: PreTokenizerEngine, user_words: Container[str]) -> None:
        self._plain = plain
        self._user_words = user_words

    def split(self, text: str) -> list[str]:
        units = self._plain.split(text)
        marks = _mark_positions("".join(units))
        marked_units, start = [], 0
        for unit in units:
            marked = [MARK + c if i in marks else c for i, c in enumerate(unit[1:], start + 1)]
            is_user_word = unit.removeprefix(" ") in self._user_words
            marked_units.append(unit if is_user_word else unit[0] + "".join(marked))
            start += len(unit)
        return marked_units

    def count(self, texts: tuple[str, ...], threads: int) -> Counter[str]:
        return Counter(unit for text in texts for unit in self.split(text))


def _mark_positions(text: str) -> set[int]:
    return {
        positions[start]
        for chunk, positions in chunks(text)
        if _SYLLABLE.search(text, positions[0], positions[-1])
        for start in particle_starts(chunk)
    }
