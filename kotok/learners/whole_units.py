"""Learns a vocabulary of whole units, such as morphemes or syllables."""

from collections import Counter
from collections.abc import Mapping

from kotok.learners.alphabet import by_frequency
from kotok.learners.base import NO_CONSTRAINTS, Constraints, Learner
from kotok.learners.piece_rules import rules_of
from kotok.learners.unit_counts import check_unit_counts
from kotok.models import WholeUnits


class WholeUnitLearner(Learner):
    """Keeps the most frequent units as pieces. A strategy that names no model uses this learner.

    With byte fallback, a unit that has no piece is encoded as its characters. So its count is added
    to the counts of those characters, which may then get pieces.

    Args:
        vocab_size: The number of ids in the tokenizer, including special tokens and bytes.
        min_count: A piece must occur at least this many times. Even with 1, no piece of two
            characters or more is learned from a string seen once.

    Raises:
        KotokError: An argument has the wrong type, or is out of range.

    Example:
        >>> counts = {" 학교": 5, "에서": 3, " 도서관": 1}
        >>> kotok.learners.WholeUnitLearner(400, min_count=2).learn(counts).learned_pieces
        (' 학교', '에서')
    """

    name = "whole"

    def learn(
        self, unit_counts: Mapping[str, int], constraints: Constraints = NO_CONSTRAINTS
    ) -> WholeUnits:
        unit_counts = check_unit_counts(unit_counts, constraints)
        white_space = constraints.white_space_pieces
        fixed_ids = constraints.fixed_ids + len(white_space)
        room = self._ids_left(
            fixed_ids,
            "the special tokens, bytes and white space",
            has_optional_bytes=constraints.layout.byte_fallback,
        )
        chosen = self._pick_frequent(unit_counts, room, constraints)
        if constraints.layout.byte_fallback:
            counts = Counter({unit: unit_counts[unit] for unit in chosen})
            for unit in unit_counts.keys() - chosen:
                for char in unit:
                    counts[char] += unit_counts[unit]
            chosen = self._pick_frequent(counts, room, constraints)
        return WholeUnits([*white_space, *chosen])

    def _pick_frequent(
        self, counts: Mapping[str, int], room: int, constraints: Constraints
    ) -> list[str]:
        rules = rules_of(constraints, self.min_count)

        def is_frequent(unit: str) -> bool:
            # Without byte fallback, a character that starts a word is lost unless it has a piece
            # with its space.
            bare_unit = unit if constraints.layout.byte_fallback else unit.removeprefix(" ")
            if len(bare_unit) == 1:
                return counts[unit] >= rules.min_count
            return rules.is_frequent(counts[unit])

        allowed = constraints.allowed_pieces(filter(is_frequent, counts))
        return [unit for unit, _ in by_frequency({unit: counts[unit] for unit in allowed})[:room]]
