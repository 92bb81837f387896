from itertools import pairwise

from kotok.models.base import Model


class Bpe(Model):
    """Joins neighbours into the earliest piece that they spell, until none spell a piece.

    A unit that is a piece is that piece. The order of the pieces is the order of the merges, so
    there is no separate list of them.
    """

    name = "bpe"

    def segment(self, unit: str) -> list[str]:
        if unit in self.index:
            return [unit]
        parts = list(unit)
        while merges := self._possible_merges(parts):
            _, position = min(merges)
            parts[position : position + 2] = [parts[position] + parts[position + 1]]
        return parts

    def _possible_merges(self, parts: list[str]) -> list[tuple[int, int]]:
        index = self.index
        return [
            (index[left + right], position)
            for position, (left, right) in enumerate(pairwise(parts))
            if left + right in index and left in index and right in index
        ]
