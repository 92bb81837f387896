"""A measured value, with what it takes to tell how sure a difference in it is."""

import functools
import zlib
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

ALL = "all"
"""The name of all domains taken together."""

# Neighbouring lines often share a document, so they are resampled together.
_MAX_BLOCKS = 200
_RESAMPLES = 2000


class BlockSums(NamedTuple):
    """A numerator for each seed and a denominator, summed over each block of one text."""

    text: str
    hits: list[list[float]]
    totals: list[float]


class Score(NamedTuple):
    measure: str
    text: str
    value: float
    block_sums: Sequence[BlockSums] = ()
    """Empty if the value is no ratio of sums."""

    @property
    def by_seed(self) -> list[float]:
        """The value for each seed, if there were several."""
        if len(self.block_sums) != 1 or len(self.block_sums[0].hits) == 1:
            return []
        _, hits, totals = self.block_sums[0]
        return [sum(run) / sum(totals) for run in hits]

    @classmethod
    def from_json(cls, fields: list[Any]) -> "Score":
        measure, text, value, block_sums = fields
        return cls(measure, text, value, [BlockSums(*sums) for sums in block_sums])


def ratio(measure: str, text: str, hits: ArrayLike, totals: ArrayLike) -> list[Score]:
    """Return the sum of `hits` over that of `totals`, or no score if there is nothing to count.

    Both have a number for each line; `hits` may have such a row for each seed.
    """
    numerators = np.atleast_2d(np.asarray(hits, dtype=float))
    lines = numerators.shape[1]
    denominators = np.broadcast_to(np.asarray(totals, dtype=float), lines)
    if not denominators.any():
        return []
    blocks = min(lines, _MAX_BLOCKS)
    starts = np.arange(blocks) * lines // blocks
    sums = BlockSums(
        text,
        np.add.reduceat(numerators, starts, axis=1).tolist(),
        np.add.reduceat(denominators, starts).tolist(),
    )
    return [_from_block_sums(measure, text, [sums])]


def pooled(scores: Sequence[Score]) -> list[Score]:
    """Return each ratio among `scores` for all of their texts together."""
    block_sums: dict[str, list[BlockSums]] = {}
    for score in scores:
        block_sums.setdefault(score.measure, []).extend(score.block_sums)
    return [_from_block_sums(measure, ALL, parts) for measure, parts in block_sums.items() if parts]


def difference_interval(
    score: Score, baseline: Score, *, relative: bool = False
) -> tuple[float, float] | None:
    """Return the 95% interval of `score - baseline`, or of `score / baseline - 1`."""
    if not any(len(sums.totals) > 1 for sums in score.block_sums) or not baseline.block_sums:
        return None
    with np.errstate(all="ignore"):
        ours, theirs = _resampled(score), _resampled(baseline)
        differences = ours / theirs - 1 if relative else ours - theirs
    low, high = np.percentile(differences[np.isfinite(differences)], [2.5, 97.5])
    return float(low), float(high)


def _from_block_sums(measure: str, text: str, block_sums: list[BlockSums]) -> Score:
    hits = sum(sum(map(sum, sums.hits)) / len(sums.hits) for sums in block_sums)
    return Score(measure, text, hits / sum(sum(sums.totals) for sums in block_sums), block_sums)


def _resampled(score: Score) -> NDArray[np.float64]:
    hits, totals = np.zeros(_RESAMPLES), np.zeros(_RESAMPLES)
    for sums in score.block_sums:
        blocks = _draws(sums.text, len(sums.totals))
        seeds = _draws("seeds", len(sums.hits)) / len(sums.hits)
        hits += (blocks @ np.transpose(sums.hits) * seeds).sum(axis=1)
        totals += blocks @ sums.totals
    return hits / totals


@functools.lru_cache(maxsize=64)
def _draws(name: str, count: int) -> NDArray[np.float64]:
    """How often each resample takes each item. Every tokenizer gets the same, so they pair up."""
    generator = np.random.default_rng(zlib.crc32(name.encode()))
    return generator.multinomial(count, [1 / count] * count, _RESAMPLES).astype(float)
