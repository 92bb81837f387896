import heapq
import math
from collections.abc import Iterator, Sequence
from typing import Any

from kotok.models.base import Model

UNKNOWN_PENALTY = 10.0
MAX_SCORE = 1e9

# Sums of such scores are exact even in 32 bits, so other libraries break ties just as kotok does.
_STEPS_PER_UNIT = 128

# A score, and the parts as a linked list, the last first, so that paths share their heads.
_Path = tuple[float, tuple[str, Any] | None]


class Unigram(Model):
    """Picks the pieces with the highest sum of scores; in a tie, the longer last piece.

    That is the rule of sentencepiece and tokenizers, so an export gives the same ids.
    """

    name = "unigram"

    def __init__(self, pieces: Sequence[str], scores: Sequence[float]) -> None:
        super().__init__(pieces)
        if not (
            isinstance(scores, list | tuple)
            and len(scores) == len(pieces)
            and all(isinstance(score, int | float) and abs(score) < MAX_SCORE for score in scores)
        ):
            raise ValueError("each piece needs one finite score")
        self.scores = tuple(map(float, scores))
        self.unknown_score = min(self.scores, default=0.0) - UNKNOWN_PENALTY

    def segment(self, unit: str) -> list[str]:
        return _parts(self._best_paths(unit, 1)[0])

    def nbest(self, units: Sequence[str], count: int) -> list[list[str]]:
        """Return up to `count` ways to segment all of `units`, the best first."""
        joined: list[tuple[float, Any]] = [(0.0, None)]
        for unit in units:
            options = [
                (path[0] + score, (_parts(path), rest))
                for rank, path in enumerate(self._best_paths(unit, count), 1)
                # With more, at least `count` other combinations would be as good.
                for score, rest in joined[: count // rank]
            ]
            joined = heapq.nlargest(count, options, key=lambda option: option[0])
        return [[part for parts in _parts(path) for part in parts] for path in joined]

    def sample(self, unit: str, alpha: float, chance: Iterator[float]) -> list[str]:
        """Draw from all segmentations, by their probability to the power `alpha` (Kudo 2018)."""
        # totals[start] is the log of the summed weights of all ways to segment unit[start:].
        totals = {len(unit): 0.0}
        for start in reversed(range(len(unit))):
            weights = [alpha * score + totals[end] for score, end in self._steps(unit, start)]
            top, total = max(weights), 0.0
            for weight in weights:  # not sum(), which rounds differently from Python 3.12 on
                total += math.exp(weight - top)
            totals[start] = top + math.log(total)

        parts = []
        start = 0
        while start < len(unit):
            share_left = next(chance)
            for score, end in self._steps(unit, start):
                share_left -= math.exp(alpha * score + totals[end] - totals[start])
                if share_left < 0:
                    break
            parts.append(unit[start:end])
            start = end
        return parts

    def settings(self) -> dict[str, Any]:
        return {**super().settings(), "scores": self.scores}

    def _steps(self, unit: str, start: int) -> list[tuple[float, int]]:
        """Return the score and the end of each part that can start here, the shortest first."""
        unknown = [] if unit[start] in self.index else [(self.unknown_score, start + 1)]
        return unknown + [
            (self.scores[self.index[unit[start:end]]], end)
            for end in range(start + 1, min(start + self.longest, len(unit)) + 1)
            if unit[start:end] in self.index
        ]

    def _best_paths(self, unit: str, count: int) -> list[_Path]:
        # The ways to segment unit[:end], for the ends that are still ahead.
        arriving: dict[int, list[_Path]] = {0: [(0.0, None)]}

        def best(end: int) -> list[_Path]:
            return heapq.nlargest(count, arriving.pop(end), key=lambda path: path[0])

        for start in range(len(unit)):
            paths = best(start)
            for score, end in self._steps(unit, start):
                arriving.setdefault(end, []).extend(
                    (so_far + score, (unit[start:end], before)) for so_far, before in paths
                )
        return best(len(unit))


def on_grid(score: float) -> float:
    return round(score * _STEPS_PER_UNIT) / _STEPS_PER_UNIT


def log_shares(counts: Sequence[int]) -> list[float]:
    """Return scores for pieces that were used so many times. Never is taken as half a time."""
    total = sum(counts) + 1
    return [on_grid(math.log((count or 0.5) / total)) for count in counts]


def _parts(path: tuple[float, Any]) -> list[Any]:
    parts = []
    link = path[1]
    while link:
        part, link = link
        parts.append(part)
    return parts[::-1]
