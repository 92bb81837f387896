"""Cuts a text into the units that a model sees. cpp/pre_tokenizer.cpp is the twin of this file."""

import operator
import reprlib
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import pairwise

from kotok.analyzers.morpheme import slices
from kotok.errors import KotokError
from kotok.normalizers.decomposers import Decomposer
from kotok.pre_tokenizers import Gpt, PreTokenizer
from kotok.pre_tokenizers.characters import EveryCharacter, Standalone
from kotok.pre_tokenizers.compounds import noun_joints
from kotok.pre_tokenizers.morphemes import MorphemePreTokenizer, tag_cuts
from kotok.text import jamo
from kotok.text.chunks import CHUNK_CHARS, FOLDED_WORD, WHITE_SPACE, WORD, chunks


class FollowingNoun(str):
    """A unit that is a noun right after a noun. `CompoundEngine` may join the two."""


@dataclass
class _Cuts:
    positions: set[int] = field(default_factory=set)
    grammatical: set[int] = field(default_factory=set)
    """For `jamo-content`: the cuts before particles and endings."""
    joints: set[int] = field(default_factory=set)
    """For compounds: the cuts between two nouns."""


@dataclass(frozen=True)
class UnitRules:
    """All that decides the units of a text: a pre-tokenizer, and kotok's rules around it."""

    pre_tokenizer: PreTokenizer
    decomposer: Decomposer | None = None
    folds_spaces: bool = True
    chunk_chars: int = CHUNK_CHARS
    spans_spaces: bool = False
    """Whether a single space is a cut only where the pre-tokenizer says so."""
    compounds: tuple[str, ...] = ()
    """Neighbouring nouns become one unit where they spell one of these pieces."""
    marks_runs: bool = False
    """For counting: whether each run of nouns is one unit, with a mark between its morphemes."""

    @property
    def finds_nouns(self) -> bool:
        return self.marks_runs or bool(self.compounds)

    @property
    def needs_tags(self) -> bool:
        return self.decomposer is not None and self.decomposer.content_only

    @property
    def follows_pattern(self) -> bool:
        """Whether the pre-tokenizer cuts the whole text, with no rule of kotok's around it."""
        return isinstance(self.pre_tokenizer, Gpt)

    def split(self, text: str) -> list[str]:
        """Return units that join to `text`. If spaces fold, a space is added at the start."""
        if not text:
            return []
        text.encode()  # raises on a lone surrogate
        if self.folds_spaces:
            text = " " + text
        found = _Cuts()
        if self.follows_pattern or isinstance(self.pre_tokenizer, Standalone):
            cuts = set(_call_cuts(self.pre_tokenizer, text))
            starts = [0, *sorted(cut for cut in cuts if 0 < cut < len(text))]
        else:
            found = self._find_cuts(text)
            starts = self._unit_starts(text, found.positions)
        units = [text[start:end] for start, end in pairwise([*starts, len(text)])]
        if self.decomposer:
            decompose, keep_syllables = self.decomposer.spellings(), jamo.escapes()
            for index, unit in enumerate(units):
                start = starts[index] + 1 if unit[0] == " " else starts[index]
                is_grammatical = start in found.grammatical
                units[index] = unit.translate(keep_syllables if is_grammatical else decompose)
        if found.joints:
            for index, start in enumerate(starts):
                if start in found.joints:
                    units[index] = FollowingNoun(units[index])
        if isinstance(self.pre_tokenizer, EveryCharacter):
            units = [part for unit in units for part in characters(unit)]
        return units

    def _find_cuts(self, text: str) -> _Cuts:
        stage, found = self.pre_tokenizer, _Cuts()
        for chunk, positions in chunks(text, self.chunk_chars):
            if (self.needs_tags or self.finds_nouns) and isinstance(stage, MorphemePreTokenizer):
                tagged, joints = self._analyze(stage, chunk)
                if self.needs_tags:
                    found.grammatical.update(positions[cut] for cut in tagged if tagged[cut])
                found.joints.update(positions[joint] for joint in joints)
                chunk_cuts = list(tagged)
            else:
                chunk_cuts = _call_cuts(stage, chunk)
            if chunk_cuts and not 0 <= min(chunk_cuts) <= max(chunk_cuts) <= len(chunk):
                raise KotokError(
                    f"{stage!r} cut outside a text of {len(chunk)} characters; "
                    "make cuts return positions in characters, not bytes"
                )
            found.positions.add(positions[0])
            found.positions.update(map(positions.__getitem__, chunk_cuts))
        return found

    def _analyze(
        self, stage: MorphemePreTokenizer, chunk: str
    ) -> tuple[dict[int, bool], list[int]]:
        """Return the result of `tagged_cuts` and the cuts between nouns, from one analysis."""
        if not self.finds_nouns:
            return stage.tagged_cuts(chunk), []
        groups = slices(stage.analyzer.analyze_chunk(chunk))
        return tag_cuts(stage.analyzer, groups), noun_joints(chunk, groups)

    def _unit_starts(self, text: str, cuts: set[int]) -> list[int]:
        """Keep the cuts inside words, and add those that the rules for white space make."""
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
    """Whether a unit is only white space."""
    return unit[-1] in WHITE_SPACE


def _call_cuts(stage: PreTokenizer, chunk: str) -> list[int]:
    """Call `cuts`, which a user may have written, and check that it gives whole numbers."""
    cuts = stage.cuts(chunk)
    if isinstance(cuts, Iterable):
        cuts = list(cuts)  # outside the try, so that a generator's own errors stay as they are
    try:
        return list(map(operator.index, cuts))
    except TypeError:
        raise KotokError(
            f"{stage!r} gave {reprlib.repr(cuts)} as its cuts; "
            "make cuts return a list of whole numbers, the positions where units start"
        ) from None


def characters(unit: str) -> list[str]:
    """Cut a unit between its characters, but not after a folded space or inside white space."""
    if is_gap(unit):
        return [unit]
    return [unit[:2], *unit[2:]] if unit[0] == " " else list(unit)
