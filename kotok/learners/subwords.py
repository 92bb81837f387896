"""The base class of the learners that start from an alphabet: `bpe`, `unigram` and `wordpiece`."""

from abc import abstractmethod
from collections.abc import Mapping
from typing import Any

from kotok._util.arguments import check_number
from kotok._util.stored_counts import StoredCounts
from kotok.learners.alphabet import CHARACTER_COVERAGE, choose_alphabet, count_characters
from kotok.learners.base import NO_CONSTRAINTS, Constraints, Learner
from kotok.learners.fragments import count_fragments, fragment_rows
from kotok.learners.piece_rules import rules_of
from kotok.learners.unit_counts import check_unit_counts
from kotok.models import Model


class SubwordLearner(Learner):
    """Chooses the alphabet and counts the fragments. A subclass learns the longer pieces."""

    def __init__(
        self, vocab_size: int, *, min_count: int = 1, character_coverage: float | None = None
    ) -> None:
        super().__init__(vocab_size, min_count=min_count)
        if character_coverage is not None:
            character_coverage = check_number("character_coverage", character_coverage, 0.5, 1)
        self.character_coverage = character_coverage

    def settings(self) -> dict[str, Any]:
        coverage = float(self.character_coverage or CHARACTER_COVERAGE)
        return {**super().settings(), "character_coverage": coverage}

    def learn(
        self, unit_counts: Mapping[str, int], constraints: Constraints = NO_CONSTRAINTS
    ) -> Model:
        unit_counts = check_unit_counts(unit_counts, constraints)
        char_counts = count_characters(unit_counts, constraints)
        covered = choose_alphabet(
            char_counts, self.character_coverage, self.vocab_size, constraints.decomposed
        )
        # A character seen once gives nothing away, and without byte fallback it would be lost.
        min_count = rules_of(constraints, self.min_count).min_count
        alphabet = [char for char in covered if char_counts[char] >= min_count]
        fixed_ids = constraints.fixed_ids + len(constraints.white_space_pieces)
        room = self._ids_left(
            fixed_ids + len(alphabet),
            f"this corpus's alphabet of {len(alphabet):,} characters (see character_coverage) "
            f"and the {fixed_ids} ids for special tokens, bytes and white space",
            has_optional_bytes=constraints.layout.byte_fallback,
        )
        fragments: Mapping[str, int]
        if constraints.spans_spaces:  # nearly all phrases are distinct, and would fill the memory
            fragments = StoredCounts(fragment_rows(unit_counts, alphabet, constraints))
        else:
            fragments = count_fragments(unit_counts, alphabet, constraints)
        return self._learn(fragments, alphabet, room, constraints)

    @abstractmethod
    def _learn(
        self, fragments: Mapping[str, int], alphabet: list[str], room: int, constraints: Constraints
    ) -> Model:
        """Return a model of the white space pieces, `alphabet` and up to `room` longer pieces."""
