"""Which shared rows each token uses, and with what weights. This needs no PyTorch."""

import operator
from collections.abc import Sequence
from typing import NamedTuple

from kotok.errors import KotokError

OWN_WEIGHT = 0.6
# What comes next depends most on how a token ends. Whether a token fits depends on how it starts.
_INPUT_WEIGHTS = (0.4, 0.8)
_OUTPUT_WEIGHTS = (0.8, 0.4)


class Shares(NamedTuple):
    """Each list has one entry for each id: for its first part, and for its last."""

    part_ids: list[tuple[int, ...]]
    input_weights: list[tuple[float, ...]]
    output_weights: list[tuple[float, ...]]
    part_count: int


def shares_of(parts: Sequence[Sequence[int]], vocab_size: int) -> Shares:
    """Number the parts that are in use from 0, and give each use its weights."""
    row_of_part: dict[int, int] = {}
    part_ids: list[tuple[int, ...]] = []
    input_weights: list[tuple[float, ...]] = []
    output_weights: list[tuple[float, ...]] = []
    for token_parts in _checked_parts(parts, vocab_size):
        if token_parts:
            ends = (token_parts[0], token_parts[-1])
            part_ids.append(tuple(row_of_part.setdefault(end, len(row_of_part)) for end in ends))
            input_weights.append(_INPUT_WEIGHTS)
            output_weights.append(_OUTPUT_WEIGHTS)
        else:
            part_ids.append((0, 0))
            input_weights.append((0.0, 0.0))
            output_weights.append((0.0, 0.0))
    return Shares(part_ids, input_weights, output_weights, max(len(row_of_part), 1))


def _checked_parts(parts: Sequence[Sequence[int]], vocab_size: int) -> list[list[int]]:
    try:
        checked = [list(map(operator.index, token_parts)) for token_parts in parts]
    except TypeError as error:
        raise KotokError(
            f"parts is not valid ({error}); give a sequence of whole numbers for each id"
        ) from None
    if len(checked) != vocab_size:
        raise KotokError(
            f"parts has {len(checked):,} entries and the tokenizer has {vocab_size:,} ids; "
            "give one entry for each id, and an empty one for an id that shares nothing"
        )
    return checked
