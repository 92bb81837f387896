"""All that decides the counts of a corpus. Model, size, spaces and jamo do not."""

import functools
import json
from collections import Counter
from collections.abc import Mapping
from typing import Any

from kotok.core import engines
from kotok.core.engines.base import PreTokenizerEngine
from kotok.core.units import UnitRules, characters, is_gap
from kotok.core.user_words.entries import UserWords, as_saved
from kotok.normalizers.chain import Chain
from kotok.normalizers.decomposers import NFD
from kotok.normalizers.unicode_forms import NFC
from kotok.pre_tokenizers import PreTokenizer
from kotok.pre_tokenizers.characters import EveryCharacter
from kotok.pre_tokenizers.phrases import PhrasePreTokenizer
from kotok.stages.base import describe
from kotok.stages.layout import Layout
from kotok.text.chunks import CHUNK_CHARS, FOLDED_WORD


class UnitCounter:
    """Called with texts, it counts their units: with spaces folded, and with whole syllables."""

    def __init__(self, normalizer: Chain, pre_tokenizer: PreTokenizer, words: UserWords) -> None:
        self._arguments = (normalizer, pre_tokenizer, words)
        self.pre_tokenizer, self.words = pre_tokenizer, words
        self._normalizer, self._decomposer = normalizer, None
        # Jamo come after the cuts, so they can wait, unless they depend on tags.
        if normalizer.decomposer and not normalizer.decomposer.content_only:
            *stages, self._decomposer = *normalizer.stages[:-1], normalizer.decomposer
            composes_again = isinstance(self._decomposer, NFD) and len(stages) > 1
            self._normalizer = Chain([*stages, *[NFC()] * composes_again])

    def __reduce__(self) -> tuple[Any, ...]:
        return UnitCounter, self._arguments

    def __call__(self, texts: list[str]) -> dict[str, int]:
        counts = self.engine.count(tuple(map(self._normalizer.normalize, texts)), 1)
        # White space has fixed pieces, so blank lines and line ends do not change the result.
        return {unit: count for unit, count in counts.items() if not is_gap(unit)}

    @functools.cached_property
    def engine(self) -> PreTokenizerEngine:
        spans = isinstance(self.pre_tokenizer, PhrasePreTokenizer)
        rules = UnitRules(self.pre_tokenizer, self._normalizer.decomposer, spans_spaces=spans)
        return engines.for_pre_tokenizer(rules, self.words)

    @functools.cached_property
    def description(self) -> dict[str, Any]:
        """As JSON values. Counts with the same description can be merged."""
        fields = {
            "normalizer": list(map(describe, self._normalizer.stages)),
            "pre_tokenizer": describe(self.pre_tokenizer),
            "chunk_chars": CHUNK_CHARS,
            "user_words": as_saved(self.words),
        }
        return dict(json.loads(json.dumps(fields)))

    def spelled(self, word: str) -> str:
        """Return a user word as it is among the counts."""
        decomposer = self._normalizer.decomposer
        return word.translate(decomposer.spellings()) if decomposer else word

    def as_the_model_sees(
        self, counts: Mapping[str, int], layout: Layout, spans_spaces: bool = False
    ) -> Mapping[str, int]:
        if isinstance(self.pre_tokenizer, PhrasePreTokenizer) and not spans_spaces:
            counts = self._cut_at_spaces(counts)
        if layout.folds and not self._decomposer:
            return counts
        spellings = self._decomposer.spellings() if self._decomposer else {}
        one_by_one = isinstance(self.pre_tokenizer, EveryCharacter)
        seen: Counter[str] = Counter()
        for unit, count in counts.items():
            bare = unit.removeprefix(" ")
            spelled = (unit if layout.folds else bare).translate(spellings)
            for part in characters(spelled) if one_by_one and bare not in self.words else [spelled]:
                seen[part] += count
        return seen

    def _cut_at_spaces(self, counts: Mapping[str, int]) -> Counter[str]:
        whole = set(map(self.spelled, self.words))
        parts: Counter[str] = Counter()
        for unit, count in counts.items():
            for part in [unit] if unit.removeprefix(" ") in whole else FOLDED_WORD.findall(unit):
                parts[part] += count
        return parts
