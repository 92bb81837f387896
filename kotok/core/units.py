"""Text to the units that a model sees. cpp/pre_tokenizer.cpp is the twin of this."""

import operator
import reprlib
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import pairwise

from kotok.errors import KotokError
from kotok.normalizers.decomposers import Decomposer
from kotok.pre_tokenizers import PreTokenizer
from kotok.pre_tokenizers.characters import EveryCharacter, Standalone
from kotok.pre_tokenizers.morphemes import MorphemePreTokenizer
from kotok.text import jamo
from kotok.text.chunks import CHUNK_CHARS, FOLDED_WORD, WHITE_SPACE, WORD, chunks


@dataclass(frozen=True)
class UnitRules:
    pre_tokenizer: PreTokenizer
    decomposer: Decomposer | None = None
    folds_spaces: bool = True
    chunk_chars: int = CHUNK_CHARS
    spans_spaces: bool = False
    """Whether a single space is a cut only where the pre-tokenizer says so."""

    @property
    def cuts_every_character(self) -> bool:
        return isinstance(self.pre_tokenizer, EveryCharacter)

    @property
    def keeps_text_whole(self) -> bool:
        return isinstance(self.pre_tokenizer, Standalone)

    @property
    def needs_tags(self) -> bool:
        return self.decomposer is not None and self.decomposer.content_only

    def split(self, text: str) -> list[str]:
        """Return units that spell `text`. Where spaces fold, one is put before the first word."""
        if not text:
            return []
        text.encode()  # raises on a lone surrogate
        text = " " * self.folds_spaces + text
        cuts, grammatical = self._cuts(text)
        starts = [0] if self.keeps_text_whole else self._unit_starts(text, cuts)
        spans = list(pairwise([*starts, len(text)]))
        units = [text[start:end] for start, end in spans]
        if self.decomposer:
            apart, whole = self.decomposer.spellings(), jamo.escapes()
            units = [
                unit.translate(whole if start + (unit[0] == " ") in grammatical else apart)
                for unit, (start, _) in zip(units, spans, strict=True)
            ]
        if self.cuts_every_character:
            units = [part for unit in units for part in characters(unit)]
        return units

    def _cuts(self, text: str) -> tuple[set[int], set[int]]:
        """Return all cuts, and if it matters, those where a particle or an ending starts."""
        stage = self.pre_tokenizer
        cuts: set[int] = set()
        grammatical: set[int] = set()
        for seen, positions in chunks(text, self.chunk_chars):
            if self.needs_tags and isinstance(stage, MorphemePreTokenizer):
                tagged = stage.tagged_cuts(seen)
                grammatical.update(positions[cut] for cut in tagged if tagged[cut])
                found = list(tagged)
            else:
                found = _whole_number_cuts(stage, seen)
            if found and not 0 <= min(found) <= max(found) <= len(seen):
                raise KotokError(
                    f"{stage!r} cut outside a text of {len(seen)} characters; "
                    "make cuts return positions in characters, not bytes"
                )
            cuts.add(positions[0])
            cuts.update(map(positions.__getitem__, found))
        return cuts, grammatical

    def _unit_starts(self, text: str, cuts: set[int]) -> list[int]:
        starts = [
            cut
            for cut in cuts
            if 0 < cut < len(text)
            and text[cut - 1] not in WHITE_SPACE
            and text[cut] not in WHITE_SPACE
        ]
        gap_start = 0
        for word in (FOLDED_WORD if self.folds_spaces else WORD).finditer(text):
            starts += range(gap_start, word.start(), self.chunk_chars)
            after_one_space = 0 < gap_start == word.start() and word[0][0] == " "
            if not (self.spans_spaces and after_one_space) or word.start() + 1 in cuts:
                starts.append(word.start())
            gap_start = word.end()
        starts += range(gap_start, len(text), self.chunk_chars)
        return sorted(starts)


def is_gap(unit: str) -> bool:
    """Whether a unit is white space of its own."""
    return unit[-1] in WHITE_SPACE


def _whole_number_cuts(stage: PreTokenizer, chunk: str) -> list[int]:
    found = stage.cuts(chunk)
    if isinstance(found, Iterable):
        found = list(found)  # outside the try, so that a generator's own errors stay as they are
    try:
        return list(map(operator.index, found))
    except TypeError:
        raise KotokError(
            f"{stage!r} gave {reprlib.repr(found)} as its cuts; "
            "make cuts return a list of whole numbers, the positions where units start"
        ) from None


def characters(unit: str) -> list[str]:
    """Cut a unit between its characters, but not after a folded space."""
    first = len(unit) if is_gap(unit) else 1 + (unit[0] == " ")
    return [unit[:first], *unit[first:]]
