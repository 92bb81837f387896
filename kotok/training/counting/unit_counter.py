"""Counts the units of texts.

The counts depend only on the normalizers, the pre-tokenizer and the user words. So one count can be
used for any model, size, choice of `spaces`, and with or without jamo. The exception
is `morphbpe`, which needs marks in its units. Counts of the `gpt` pre-tokenizers always have them.
Counts for compounds hold each run of nouns as one unit, with a mark between its morphemes.
"""

import functools
import json
from collections import Counter
from collections.abc import Mapping
from typing import Any

from kotok.core import engines
from kotok.core.engines.base import PreTokenizerEngine
from kotok.core.units import UnitRules, characters, is_gap
from kotok.normalizers.chain import Chain
from kotok.normalizers.decomposers import NFD
from kotok.normalizers.unicode_forms import NFC
from kotok.pre_tokenizers import Gpt, Mecab, PreTokenizer
from kotok.pre_tokenizers.characters import EveryCharacter
from kotok.pre_tokenizers.morphemes import MorphemePreTokenizer
from kotok.pre_tokenizers.phrases import PhrasePreTokenizer
from kotok.stages.base import describe
from kotok.stages.layout import Layout
from kotok.text.chunks import CHUNK_CHARS, FOLDED_WORD
from kotok.text.marks import MARK
from kotok.user_words.entries import UserWords, as_saved


class UnitCounter:
    """Call it with texts to count their units, with spaces folded and syllables not decomposed."""

    def __init__(
        self,
        normalizer: Chain,
        pre_tokenizer: PreTokenizer,
        words: UserWords,
        for_morphbpe: bool = False,
        for_compounds: bool = False,
    ) -> None:
        self._arguments = (normalizer, pre_tokenizer, words, for_morphbpe, for_compounds)
        self._for_morphbpe, self._for_compounds = for_morphbpe, for_compounds
        self.keeps_white_space = isinstance(pre_tokenizer, Gpt)
        cuts_at_marks = isinstance(pre_tokenizer, MorphemePreTokenizer)
        self._has_marks = self.keeps_white_space or (for_morphbpe and not cuts_at_marks)
        self.pre_tokenizer, self.words = pre_tokenizer, words
        self._normalizer, self._decomposer = normalizer, None
        # Decomposing comes after cutting, so it can wait until after counting, unless it uses tags.
        if normalizer.decomposer and not normalizer.decomposer.content_only:
            self._decomposer = normalizer.decomposer
            stages = list(normalizer.stages[:-1])
            if isinstance(self._decomposer, NFD) and len(stages) > 1:
                stages.append(NFC())  # NFD also runs NFC, after the other normalizers
            self._normalizer = Chain(stages)

    def __reduce__(self) -> tuple[Any, ...]:
        return UnitCounter, self._arguments

    def __call__(self, texts: list[str]) -> dict[str, int]:
        counts = self.engine.count(tuple(map(self._normalizer.normalize, texts)), 1)
        if self.keeps_white_space:
            return dict(counts)
        # White space has fixed pieces, so blank lines and line ends must not change the result.
        return {unit: count for unit, count in counts.items() if not is_gap(unit)}

    @functools.cached_property
    def engine(self) -> PreTokenizerEngine:
        spans = isinstance(self.pre_tokenizer, PhrasePreTokenizer)
        folds = not self.keeps_white_space
        rules = UnitRules(
            self.pre_tokenizer,
            self._normalizer.decomposer,
            folds,
            spans_spaces=spans,
            marks_runs=self._for_compounds,
        )
        if self._has_marks:
            return engines.for_marked_units(rules, self.words)
        return engines.for_pre_tokenizer(rules, self.words)

    @functools.cached_property
    def description(self) -> dict[str, Any]:
        """The settings as JSON values. Counts with the same description can be merged."""
        fields: dict[str, Any] = {
            "normalizer": list(map(describe, self._normalizer.stages)),
            "pre_tokenizer": describe(self.pre_tokenizer),
            "chunk_chars": CHUNK_CHARS,
            "user_words": as_saved(self.words),
        }
        if self._has_marks:
            fields["marks"] = describe(Mecab())
        if self._for_compounds:
            fields["compounds"] = True
        return dict(json.loads(json.dumps(fields)))

    def as_counted(self, word: str) -> str:
        """Return a user word in the form that it has in the counts."""
        decomposer = self._normalizer.decomposer
        return word.translate(decomposer.spellings()) if decomposer else word

    def as_the_model_sees(
        self, counts: Mapping[str, int], layout: Layout, spans_spaces: bool = False
    ) -> Mapping[str, int]:
        """Apply to the counts what counting left for later: jamo, and the choice of `spaces`."""
        has_phrases = isinstance(self.pre_tokenizer, PhrasePreTokenizer)
        # Only morphbpe can learn from units with marks and any white space.
        if (has_phrases and not spans_spaces) or (self._has_marks and not self._for_morphbpe):
            counts = self._cut_at_spaces(counts)
        keeps_spaces = layout.spaces != "token"
        if keeps_spaces and not self._decomposer:
            return counts
        spellings = self._decomposer.spellings() if self._decomposer else {}
        cuts_every_character = isinstance(self.pre_tokenizer, EveryCharacter)
        model_counts: Counter[str] = Counter()
        for unit, count in counts.items():
            bare_unit = unit.removeprefix(" ")
            model_unit = (unit if keeps_spaces else bare_unit).translate(spellings)
            is_cut = cuts_every_character and bare_unit not in self.words
            for part in characters(model_unit) if is_cut else [model_unit]:
                model_counts[part] += count
        return model_counts

    def _cut_at_spaces(self, counts: Mapping[str, int]) -> Counter[str]:
        user_words = set(map(self.as_counted, self.words))
        part_counts: Counter[str] = Counter()
        drops_marks = self._has_marks and not self._for_morphbpe
        for counted, count in counts.items():
            unit = counted.replace(MARK, "") if drops_marks else counted
            is_user_word = unit.removeprefix(" ") in user_words
            for part in [unit] if is_user_word else FOLDED_WORD.findall(unit):
                part_counts[part] += count
        return part_counts
