"""Chooses which tokens of a text, or of a pair, go into each row."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from kotok._util.arguments import check_choice, check_whole_number
from kotok.errors import KotokError
from kotok.model_input.placement import Array
from kotok.model_input.rows import runs
from kotok.model_input.templates import Part

_MAX_LENGTH = 100_000_000

Kept = tuple[Array, Array]
"""For each row, the first token that it keeps of a text, and how many tokens it keeps."""


class Truncation:
    """The checked truncation options of `Tokenizer.model_input`."""

    def __init__(
        self,
        template: Sequence[Part],
        max_length: int | None,
        which: str,
        side: str,
        overlap: int | None,
    ) -> None:
        check_choice("truncation", which, ("longest", "first", "second"))
        check_choice("truncation_side", side, ("right", "left"))
        is_pair = any(part.text == 1 for part in template)
        if which == "second" and not is_pair:
            raise KotokError("truncation='second' is for pairs; give pairs, or leave it out")
        self._which, self._side, self._overlap = which, side, overlap
        self._room = None
        """How many tokens of the texts fit in a row. None means any number."""
        if max_length is None:
            if overlap is not None or (which, side) != ("longest", "right"):
                raise KotokError("truncation and overlap need a length; give max_length")
            return
        max_length = check_whole_number("max_length", max_length, len(template), _MAX_LENGTH)
        self._room = max_length - len([part for part in template if part.text is None])
        if overlap is not None:
            self._overlap = check_whole_number("overlap", overlap, 0, self._room - 1)
            if is_pair and which == "longest":
                raise KotokError(
                    "overlap works on only one text of a pair; give truncation='first' or 'second'"
                )

    def rows(self, lengths: list[Array]) -> tuple[Array, list[Kept]]:
        """Return the example of each row, and the tokens that the rows keep of each text of it.

        `lengths` has the number of tokens of each first text, and for pairs of each second text.
        """
        examples = np.arange(len(lengths[0]), dtype=np.int64)
        totals = lengths[0] if len(lengths) == 1 else lengths[0] + lengths[1]
        if self._room is None or totals.max(initial=0) <= self._room:
            return examples, list(map(_whole, lengths))
        if self._which == "longest" and len(lengths) == 2:
            return examples, list(map(self._window, lengths, _share_room(lengths, self._room)))

        truncated = 1 if self._which == "second" else 0
        is_long = totals > self._room
        sizes = self._room - (totals - lengths[truncated])
        self._check_room(sizes, is_long)
        skips: Array | int = 0
        if self._overlap is not None:
            steps = np.where(is_long, sizes - self._overlap, 1)
            rounded_up = (lengths[truncated] - self._overlap + steps - 1) // steps
            row_counts = np.where(is_long, rounded_up, 1)
            examples = examples.repeat(row_counts)
            skips = runs(np.zeros_like(row_counts), row_counts) * steps[examples]
            lengths, sizes = [one[examples] for one in lengths], sizes[examples]
        kept = list(map(_whole, lengths))
        kept[truncated] = self._window(lengths[truncated], sizes, skips)
        return examples, kept

    def _check_room(self, sizes: Array, is_long: NDArray[np.bool_]) -> None:
        has_no_room = is_long & (sizes <= (self._overlap or 0))
        if has_no_room.any():
            example = has_no_room.argmax()
            advice = "lower overlap" if self._overlap else "use truncation='longest'"
            raise KotokError(
                f"the pair at index {example} leaves room for {max(sizes[example], 0)} tokens of "
                f"its {self._which} text; raise max_length, shorten the other text, or {advice}"
            )

    def _window(self, lengths: Array, sizes: Array, skips: Array | int = 0) -> Kept:
        """Keep up to `size` tokens, which start `skip` tokens from the end that is kept."""
        sizes = np.minimum(sizes, lengths - skips)
        if self._side == "right":
            return np.zeros_like(sizes) + skips, sizes
        return lengths - skips - sizes, sizes


def _whole(lengths: Array) -> Kept:
    return np.zeros(len(lengths), np.int64), lengths


def _share_room(lengths: list[Array], room: int) -> list[Array]:
    """As in tokenizers, a spare token goes to the longer text, or in a tie to the second text."""
    first, second = lengths
    shorter = np.minimum(np.minimum(first, second), room // 2)
    first_size = np.where(first > second, room - shorter, shorter)
    return [first_size, room - first_size]
