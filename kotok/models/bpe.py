from collections.abc import Callable, Iterator
from itertools import pairwise

from kotok.models.base import Model


class Bpe(Model):
    """Joins neighbours into the earliest piece that they spell, until none spell a piece.

    A unit that is a piece is that piece. The order of the pieces is the order of the merges, so
    there is no separate list of them.
    """

    name = "bpe"

    def segment(self, unit: str) -> list[str]:
        return [unit] if unit in self.index else self._merge(unit, lambda: False)

    def sample(self, unit: str, dropout: float, chance: Iterator[float]) -> list[str]:
        """BPE dropout (Provilkov et al. 2020): at each step, each merge may be passed over."""
        drops = []

        def drop() -> bool:
            drops.append(next(chance) < dropout)
            return drops[-1]

        parts = self._merge(unit, drop)
        return parts if any(drops) else self.segment(unit)

    def _merge(self, unit: str, drop: Callable[[], bool]) -> list[str]:
        steps = list(merge_steps(self, unit, drop))
        return steps[-1][0] if steps else list(unit)


def merge_steps(
    model: Bpe, unit: str, drop: Callable[[], bool] = lambda: False
) -> Iterator[tuple[list[str], int]]:
    """After each merge, yield the parts and the position of the new part. The list is reused."""
    parts = list(unit)
    while True:
        kept = (position for _, position in _possible_merges(model.index, parts) if not drop())
        if (position := next(kept, None)) is None:
            return
        parts[position : position + 2] = [parts[position] + parts[position + 1]]
        yield parts, position


def _possible_merges(index: dict[str, int], parts: list[str]) -> list[tuple[int, int]]:
    return sorted(
        (index[left + right], position)
        for position, (left, right) in enumerate(pairwise(parts))
        if left + right in index and left in index and right in index
    )
