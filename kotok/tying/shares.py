"""Which shared rows each token uses, and with what weights. This needs no PyTorch."""

import operator
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from kotok.errors import KotokError


class _Weights(NamedTuple):
    input: float
    output: float


# docs/morpheme-embeddings.md compares these with other weights, and with learned ones.
# What comes next depends most on how a token ends. Whether a token fits depends on how it starts.
OWN_WEIGHT = 0.6
_FIRST_PART = _Weights(0.3, 0.8)
_MIDDLE_PARTS = _Weights(0.3, 0.4)  # for all of them together
_LAST_PART = _Weights(0.9, 0.1)
_FIRST_CHARACTER = _Weights(0.2, 0.4)
_LAST_CHARACTER = _Weights(0.4, 0.1)


class Shares(NamedTuple):
    """A share is one token's use of one shared row. The lists hold them in the order of the ids."""

    starts: list[int]
    """For each id, where its shares start in the other lists. Then the length of those lists."""
    rows: list[int]
    input_weights: list[float]
    output_weights: list[float]


def shares_of(parts: Sequence[Sequence[int]], texts: Sequence[str]) -> Shares:
    """Give a row to each part, and to each character at an end of a text. Both have one per id."""
    shares = Shares([0], [], [], [])
    row_of: dict[int | str, int] = {}
    for token_parts, text in zip(parts, texts, strict=True):
        # A token's first part is often its last one too. One share for both is quicker.
        share_of_row: dict[int, int] = {}
        for name, weights in _uses(token_parts, text):
            row = row_of.setdefault(name, len(row_of))
            if row in share_of_row:
                shares.input_weights[share_of_row[row]] += weights.input
                shares.output_weights[share_of_row[row]] += weights.output
            else:
                share_of_row[row] = len(shares.rows)
                shares.rows.append(row)
                shares.input_weights.append(weights.input)
                shares.output_weights.append(weights.output)
        shares.starts.append(len(shares.rows))
    return shares


def _uses(parts: Sequence[int], text: str) -> Iterator[tuple[int | str, _Weights]]:
    if parts:
        yield parts[0], _FIRST_PART
        yield parts[-1], _LAST_PART
    if middle := parts[1:-1]:
        weights = _Weights(_MIDDLE_PARTS.input / len(middle), _MIDDLE_PARTS.output / len(middle))
        for part in middle:
            yield part, weights
    if text:
        yield text[0], _FIRST_CHARACTER
        yield text[-1], _LAST_CHARACTER


def checked_parts(parts: Sequence[Sequence[int]], vocab_size: int) -> list[list[int]]:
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
