"""Copies values of tokens, such as their ids, into the padded rows of a batch."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from kotok.model_input.placement import Array, Placement


class Rows(NamedTuple):
    """What each row holds of the first texts, or of the second. Each array has an item a row."""

    examples: Array
    """The index of the row's text."""
    first_tokens: Array
    """The first token that the row holds, counted from the start of its text."""
    sizes: Array
    """How many tokens the row holds."""
    first_columns: Array

    @classmethod
    def from_placements(cls, placements: list[Placement]) -> "Rows":
        items = [
            (one.example, one.tokens.start, len(one.tokens), one.first_column) for one in placements
        ]
        return cls(*np.array(items, np.int64).reshape(-1, 4).T)

    def placements(self) -> list[Placement]:
        items = zip(*(array.tolist() for array in self), strict=True)
        return [
            Placement(row, example, range(first, first + size), column)
            for row, (example, first, size, column) in enumerate(items)
        ]

    def cells(self, width: int) -> NDArray[np.bool_]:
        """Return which cells of the padded rows hold these tokens."""
        return cells_between(self.first_columns, self.sizes, width)

    def select(self, values: NDArray[Any], lengths: Array) -> NDArray[Any]:
        """Return the values of the tokens in the rows, row by row.

        `values` has an item for each token of all texts, and `lengths` says how many a text has.
        """
        if len(self.examples) == len(lengths) and self.sizes.sum() == len(values):
            return values  # no text was truncated
        starts = (lengths.cumsum() - lengths)[self.examples] + self.first_tokens
        return values.take(runs(starts, self.sizes), axis=0)


def cells_between(first_columns: Array, sizes: Array, width: int) -> NDArray[np.bool_]:
    """Return a mask with a row for each item, which is true in `size` cells from the first."""
    counts = np.empty((len(sizes), 3), np.int64)
    counts[:, 0], counts[:, 1], counts[:, 2] = first_columns, sizes, width - first_columns - sizes
    is_inside = np.zeros(counts.shape, bool)
    is_inside[:, 1] = True
    return is_inside.repeat(counts.ravel()).reshape(len(sizes), width)


def runs(starts: Array, sizes: Array) -> Array:
    """Return `range(start, start + size)` for each start and size, end to end."""
    numbers: Array = (starts - (sizes.cumsum() - sizes)).repeat(sizes)
    numbers += np.arange(len(numbers))
    return numbers
