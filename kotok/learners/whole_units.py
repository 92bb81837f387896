from collections import Counter
from collections.abc import Mapping

from kotok.learners.alphabet import by_frequency
from kotok.learners.base import NO_CONSTRAINTS, Constraints, Learner
from kotok.learners.unit_counts import check_unit_counts
from kotok.models import WholeUnits


class WholeUnitLearner(Learner):
    """A strategy with no model: keeps the most frequent units.

    With byte fallback, the units left out count towards their characters, which then spell them.
    """

    name = "whole"

    def learn(
        self, unit_counts: Mapping[str, int], constraints: Constraints = NO_CONSTRAINTS
    ) -> WholeUnits:
        check_unit_counts(unit_counts, constraints)
        white_space = constraints.white_space_pieces
        room = self._room(
            constraints.fixed_ids + len(white_space), "the special tokens, bytes and white space"
        )
        chosen = self._most_frequent(unit_counts, room, constraints)
        if constraints.layout.byte_fallback:
            counts = Counter({unit: unit_counts[unit] for unit in chosen})
            left_out = unit_counts.keys() - counts.keys()
            for unit in left_out:
                for char in unit:
                    counts[char] += unit_counts[unit]
            chosen = self._most_frequent(counts, room, constraints)
        return WholeUnits([*white_space, *chosen])

    def _most_frequent(
        self, counts: Mapping[str, int], room: int, constraints: Constraints
    ) -> list[str]:
        allowed = {
            unit: counts[unit]
            for unit in constraints.allowed_pieces(counts)
            if counts[unit] >= self.min_count
        }
        return [unit for unit, _ in by_frequency(allowed)[:room]]
