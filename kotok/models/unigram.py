from collections.abc import Sequence
from typing import Any

from kotok.models.base import Model

_UNKNOWN_PENALTY = 10.0
_MAX_SCORE = 1e9


class Unigram(Model):
    """Picks the pieces with the highest sum of scores; in a tie, the longer first piece."""

    name = "unigram"

    def __init__(self, pieces: Sequence[str], scores: Sequence[float]) -> None:
        super().__init__(pieces)
        if not (
            isinstance(scores, list | tuple)
            and len(scores) == len(pieces)
            and all(isinstance(score, int | float) and abs(score) < _MAX_SCORE for score in scores)
        ):
            raise ValueError("each piece needs one finite score")
        self.scores = tuple(map(float, scores))
        self.unknown_score = min(self.scores) - _UNKNOWN_PENALTY

    def segment(self, unit: str) -> list[str]:
        # From the right: best[start] is the score of unit[start:], and where its first part ends.
        best = {len(unit): (0.0, len(unit))}
        for start in reversed(range(len(unit))):
            options = [
                (self.scores[self.index[unit[start:end]]] + best[end][0], end)
                for end in range(start + 1, min(start + self.longest, len(unit)) + 1)
                if unit[start:end] in self.index
            ]
            if unit[start] not in self.index:
                options.append((self.unknown_score + best[start + 1][0], start + 1))
            best[start] = max(options)

        parts = []
        start = 0
        while start < len(unit):
            end = best[start][1]
            parts.append(unit[start:end])
            start = end
        return parts

    def settings(self) -> dict[str, Any]:
        return {**super().settings(), "scores": self.scores}
