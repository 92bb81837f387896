"""Records where each token is: in its text, and in the padded rows."""

from bisect import bisect_right
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.int64]


class AlignedText(NamedTuple):
    """A whole text with its tokens, before truncation."""

    text: str
    ids: list[int]
    offsets: list[tuple[int, int]]
    word_ids: list[int | None]


class Placement(NamedTuple):
    """The tokens of a text that one row holds. `example` is the index of the text."""

    row: int
    example: int
    tokens: range
    first_column: int

    @property
    def columns(self) -> slice:
        return slice(self.first_column, self.first_column + len(self.tokens))

    def column(self, token: int) -> int:
        return self.first_column + token - self.tokens.start

    def holds(self, tokens: range) -> bool:
        return self.tokens.start <= tokens.start and tokens.stop <= self.tokens.stop


def any_row_holds(rows: list[Placement], tokens: range) -> bool:
    """`rows` are those of one text, from `in_text_order`. A later row also ends later."""
    index = bisect_right(rows, tokens.start, key=lambda row: row.tokens.start) - 1
    return index >= 0 and rows[index].holds(tokens)


def in_text_order(rows: list[Placement]) -> list[Placement]:
    """With `truncation_side="left"`, a text's rows start from its end."""
    return sorted(rows, key=lambda row: row.tokens.start)


class PlacedTexts(NamedTuple):
    """All first texts of a batch, or all second texts, with the rows that hold them."""

    texts: list[AlignedText]
    placements: list[list[Placement]]
    """One list for each text."""
    shape: tuple[int, ...]
    """The shape of `input_ids`."""
