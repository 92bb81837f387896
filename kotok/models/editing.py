"""Makes a smaller or a larger model from an existing one. The pieces that stay keep their ids."""

import math
from collections.abc import Mapping, Sequence
from itertools import takewhile

from kotok.models.base import Model
from kotok.models.byte_bpe import ByteBpe
from kotok.models.unigram import MAX_SCORE, UNKNOWN_PENALTY, Unigram, round_score
from kotok.models.whole_units import WholeUnits

# How much higher an added piece scores than the best way to split it.
_WHOLE_MARGIN = 0.02


def missing_pieces(model: Model, units: Sequence[str]) -> list[str]:
    """Return the units that the model has no piece for, without repeats."""
    missing = [unit for unit in dict.fromkeys(units) if unit not in model.index]
    if isinstance(model, ByteBpe):  # every single byte has an id already
        return [unit for unit in missing if len(unit.encode()) > 1]
    return missing


def required_piece_count(model: Model) -> int:
    """Return how many of the first pieces the model needs: white space, and any alphabet."""
    if isinstance(model, WholeUnits):
        return sum(map(str.isspace, model.pieces))
    if isinstance(model, ByteBpe):
        return len(list(takewhile(str.isspace, model.pieces)))
    return len(list(takewhile(lambda piece: piece.isspace() or len(piece) == 1, model.pieces)))


def truncate(model: Model, count: int) -> Model:
    """Return a model with only the first `count` pieces."""
    if isinstance(model, Unigram):
        return type(model)(model.pieces[:count], model.scores[:count])
    return model.from_settings({**model.settings(), "pieces": model.pieces[:count]})


def add_pieces(model: Model, units: Sequence[str]) -> Model:
    """Return a model in which each of `units` is one token. New pieces come last."""
    missing = missing_pieces(model, units)
    if not isinstance(model, Unigram):
        return model.from_settings({**model.settings(), "pieces": (*model.pieces, *missing)})

    scores = dict(zip(model.pieces, model.scores, strict=True))
    scores.update(dict.fromkeys(missing, -math.inf))
    lowest_score = model.unknown_score + UNKNOWN_PENALTY
    # Short units come first, since they may be parts of the longer ones.
    for unit in sorted(units, key=len):
        min_score = lowest_score if scores[unit] == -math.inf else scores[unit]
        best_split = _best_split_score(unit, scores, model.unknown_score)
        scores[unit] = max(min_score, round_score(best_split + _WHOLE_MARGIN))
    return type(model)(list(scores), list(scores.values()))


def _best_split_score(unit: str, scores: Mapping[str, float], unknown_score: float) -> float:
    """Return the score of the best way to segment `unit` into two parts or more."""
    best = [0.0]  # best[end] is the best score of unit[:end]
    for end in range(1, len(unit) + 1):
        first_start = 1 if end == len(unit) else 0  # the whole unit is not a split
        options = []
        for start in range(first_start, end):
            fallback_score = unknown_score if end - start == 1 else -math.inf
            options.append(best[start] + scores.get(unit[start:end], fallback_score))
        best.append(max(options, default=-MAX_SCORE))
    return best[-1]
