"""Scores, and the paired bootstrap that gives a 95% interval for the difference of two scores."""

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
    """The two sides of a ratio, summed over each block of neighbouring lines in one text."""

    text: str
    hits: list[list[float]]
    """The numerator: a row for each seed, with a sum for each block."""
    totals: list[float]
    """The denominator: a sum for each block."""


class Score(NamedTuple):
    """The value of one measure, for one tokenizer on one text."""

    measure: str
    text: str
    value: float
    block_sums: Sequence[BlockSums] = ()
    """What the bootstrap resamples. It is empty if the value is not a ratio of sums."""

    @property
    def by_seed(self) -> list[float]:
        """The value for each seed, if there were several."""
        if not self.block_sums or len(self.block_sums[0].hits) == 1:
            return []
        total = sum(sum(sums.totals) for sums in self.block_sums)
        hits_by_seed = zip(*(sums.hits for sums in self.block_sums), strict=True)
        return [sum(map(sum, seed_hits)) / total for seed_hits in hits_by_seed]

    @classmethod
    def from_json(cls, fields: list[Any]) -> "Score":
        measure, text, value, block_sums = fields
        return cls(measure, text, value, [BlockSums(*sums) for sums in block_sums])


def ratio(measure: str, text: str, hits: ArrayLike, totals: ArrayLike) -> list[Score]:
    """Return one score, `sum(hits) / sum(totals)`, or no score if all totals are 0.

    Both have a number for each line. `hits` may have such a row for each seed, and `totals` may be
    one number for all lines.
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


def pool_texts(scores: Sequence[Score]) -> list[Score]:
    """Return a score for all texts together, for each measure in `scores` that is a ratio."""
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
        values, baselines = _resample(score), _resample(baseline)
        differences = values / baselines - 1 if relative else values - baselines
    low, high = np.percentile(differences[np.isfinite(differences)], [2.5, 97.5])
    return float(low), float(high)


def _from_block_sums(measure: str, text: str, block_sums: list[BlockSums]) -> Score:
    hits = sum(sum(map(sum, sums.hits)) / len(sums.hits) for sums in block_sums)
    return Score(measure, text, hits / sum(sum(sums.totals) for sums in block_sums), block_sums)


def _resample(score: Score) -> NDArray[np.float64]:
    """Return the score's value in each resample of its blocks and seeds."""
    hits, totals = np.zeros(_RESAMPLES), np.zeros(_RESAMPLES)
    for sums in score.block_sums:
        blocks = _draws(sums.text, len(sums.totals))
        seeds = _draws("seeds", len(sums.hits)) / len(sums.hits)
        hits += (blocks @ np.transpose(sums.hits) * seeds).sum(axis=1)
        totals += blocks @ sums.totals
    return hits / totals


@functools.lru_cache(maxsize=64)
def _draws(name: str, count: int) -> NDArray[np.float64]:
    """Return how often each resample draws each of `count` items.

    Every tokenizer gets the same draws, which makes the bootstrap paired.
    """
    generator = np.random.default_rng(zlib.crc32(name.encode()))
    return generator.multinomial(count, [1 / count] * count, _RESAMPLES).astype(float)
