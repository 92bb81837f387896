"""Byte-pair encoding (BPE) over characters."""

from collections.abc import Callable, Iterator
from itertools import pairwise

from kotok.models.base import Model


class Bpe(Model):
    """Starts from the characters of a unit, and merges neighbouring pieces until no pair is left.

    Each step merges the pair that makes the earliest piece, and the leftmost such pair. So the
    order of the pieces is the order of the merges, and there is no separate merge list. A unit
    that is itself a piece stays whole.

    Args:
        pieces: The characters, then the longer pieces in the order of their merges. See `Model`.

    Example:
        >>> kotok.models.Bpe(["대", "학", "교", "학교", "대학"]).segment("대학교")
        ['대', '학교']
    """

    name = "bpe"

    def segment(self, unit: str) -> list[str]:
        return [unit] if unit in self.index else self._merge(unit, lambda: False)

    def sample(self, unit: str, dropout: float, chance: Iterator[float]) -> list[str]:
        """Segment one unit with BPE dropout (Provilkov et al. 2020).

        Args:
            unit: The text to segment.
            dropout: The probability that a step skips a possible merge, from 0 to 1.
            chance: Random numbers from 0 up to 1. Each merge that is tried takes one.

        Returns:
            Parts that join to `unit`. If no merge was skipped, they are those of `segment`.

        Example:
            >>> model = kotok.models.Bpe(["대", "학", "교", "학교", "대학"])
            >>> model.sample("대학교", 0.1, iter([0.05, 0.9]))  # skips the merge of 학교
            ['대학', '교']
        """
        skips = []

        def skip() -> bool:
            skips.append(next(chance) < dropout)
            return skips[-1]

        parts = self._merge(unit, skip)
        return parts if any(skips) else self.segment(unit)

    def _merge(self, unit: str, skip: Callable[[], bool]) -> list[str]:
        steps = list(merge_steps(self, unit, skip))
        return steps[-1][0] if steps else list(unit)


def merge_steps(
    model: Bpe, unit: str, skip: Callable[[], bool] = lambda: False
) -> Iterator[tuple[list[str], int]]:
    """After each merge, yield the parts and the position of the new part. The list is reused."""
    parts, index = list(unit), model.index
    while True:
        merges = sorted(
            (index[left + right], position)
            for position, (left, right) in enumerate(pairwise(parts))
            if left + right in index and left in index and right in index
        )
        position = next((position for _, position in merges if not skip()), None)
        if position is None:
            return
        parts[position : position + 2] = [parts[position] + parts[position + 1]]
        yield parts, position
