"""The Unigram language model (Kudo 2018)."""

import heapq
import math
from collections.abc import Iterator, Sequence
from typing import Any

from kotok._util.arguments import plain_number
from kotok.models.base import Model

UNKNOWN_PENALTY = 10.0
MAX_SCORE = 1e9

# Learned scores are multiples of 1/128. Their sums are exact even in 32 bits, so other libraries
# break ties just as kotok does.
_GRID = 128

# A score, and the parts as a linked list from last to first, so that paths share their beginnings.
_Path = tuple[float, tuple[str, Any] | None]


class Unigram(Model):
    """Picks the pieces with the highest sum of scores. In a tie, the longer last piece wins.

    sentencepiece and tokenizers have the same rule, so an export gives the same ids.

    Args:
        pieces: The pieces, in the order of their ids. See `Model`.
        scores: One score for each piece, usually the log of its probability.

    Attributes:
        scores: The scores, as a tuple of floats.
        unknown_score: The score of a character that has no piece: 10 below the lowest score.

    Raises:
        ValueError: There is not exactly one finite score for each piece.

    Example:
        >>> model = kotok.models.Unigram(["대", "교", "대학", "학교"], [-3, -6, -2, -2])
        >>> model.segment("대학교")
        ['대', '학교']
    """

    name = "unigram"

    def __init__(self, pieces: Sequence[str], scores: Sequence[float]) -> None:
        super().__init__(pieces)
        if isinstance(scores, list | tuple) or getattr(scores, "ndim", None) == 1:
            scores = [score if type(score) is float else plain_number(score) for score in scores]
        if not (
            isinstance(scores, list)
            and len(scores) == len(pieces)
            and all(isinstance(score, int | float) and abs(score) < MAX_SCORE for score in scores)
        ):
            raise ValueError("each piece needs one finite score")
        self.scores = tuple(map(float, scores))
        self.unknown_score = min(self.scores, default=0.0) - UNKNOWN_PENALTY

    def segment(self, unit: str) -> list[str]:
        return _list_parts(self._best_paths(unit, 1)[0])

    def nbest(self, units: Sequence[str], count: int) -> list[list[str]]:
        """Find the best ways to segment a text.

        Args:
            units: The units of the text.
            count: The most ways to return.

        Returns:
            The ways, the best first. Each is one list with the parts of all the units.

        Example:
            >>> model = kotok.models.Unigram(["대", "교", "대학", "학교"], [-3, -6, -2, -2])
            >>> model.nbest(["대학교"], 2)
            [['대', '학교'], ['대학', '교']]
        """
        # Each link of these paths holds the parts of a whole unit.
        best: list[tuple[float, Any]] = [(0.0, None)]
        for unit in units:
            options = [
                (path[0] + score, (_list_parts(path), earlier_units))
                for rank, path in enumerate(self._best_paths(unit, count), 1)
                # Any later combination has at least `count` others that are as good.
                for score, earlier_units in best[: count // rank]
            ]
            best = heapq.nlargest(count, options, key=lambda option: option[0])
        return [[part for parts in _list_parts(path) for part in parts] for path in best]

    def sample(self, unit: str, alpha: float, chance: Iterator[float]) -> list[str]:
        """Segment one unit at random. Each way is weighted by its probability to the power `alpha`.

        Args:
            unit: The text to segment.
            alpha: With 0, all ways are equally likely. A higher value prefers the better ways.
            chance: Random numbers from 0 up to 1. Each part takes one.

        Returns:
            Parts that join to `unit`.

        Example:
            >>> model = kotok.models.Unigram(["학", "교", "학교"], [-3, -3, -2])
            >>> model.sample("학교", 0.1, iter([0.9])), model.sample("학교", 0.1, iter([0.1, 0.5]))
            (['학교'], ['학', '교'])
        """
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
        """Return the score and the end of each part that can start at `start`, shortest first."""
        steps = [] if unit[start] in self.index else [(self.unknown_score, start + 1)]
        for end in range(start + 1, min(start + self.longest, len(unit)) + 1):
            if unit[start:end] in self.index:
                steps.append((self.scores[self.index[unit[start:end]]], end))
        return steps

    def _best_paths(self, unit: str, count: int) -> list[_Path]:
        # paths_to[end] has the ways to segment unit[:end], until the loop below reaches that end.
        paths_to: dict[int, list[_Path]] = {0: [(0.0, None)]}

        def pop_best(end: int) -> list[_Path]:
            return heapq.nlargest(count, paths_to.pop(end), key=lambda path: path[0])

        for start in range(len(unit)):
            paths = pop_best(start)
            for score, end in self._steps(unit, start):
                paths_to.setdefault(end, []).extend(
                    (so_far + score, (unit[start:end], before)) for so_far, before in paths
                )
        return pop_best(len(unit))


def round_score(score: float) -> float:
    return round(score * _GRID) / _GRID


def log_shares(counts: Sequence[int]) -> list[float]:
    """Return the log of each count's share of the total, as a score. A count of 0 becomes 0.5."""
    total = sum(counts) + 1
    return [round_score(math.log((count or 0.5) / total)) for count in counts]


def _list_parts(path: tuple[float, Any]) -> list[Any]:
    parts = []
    link = path[1]
    while link:
        part, link = link
        parts.append(part)
    return parts[::-1]
