"""Chooses which tokens of a text, or of a pair, go into each row."""

from collections.abc import Sequence

from kotok._util.arguments import check_choice, check_whole_number
from kotok.errors import KotokError
from kotok.model_input.templates import Part

_MAX_LENGTH = 100_000_000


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

    def rows(self, lengths: list[int], example: int) -> list[list[range]]:
        """Return, for each row of one example, the tokens that the row takes from each text."""
        if self._room is None or sum(lengths) <= self._room:
            return [[range(length) for length in lengths]]
        if self._which == "longest" and len(lengths) == 2:
            sizes = _share_room(lengths, self._room)
            return [list(map(self._window, lengths, sizes))]

        truncated = 1 if self._which == "second" else 0
        size = self._room - (sum(lengths) - lengths[truncated])
        if size <= (self._overlap or 0):
            advice = "lower overlap" if self._overlap else "use truncation='longest'"
            raise KotokError(
                f"the pair at index {example} leaves room for {max(size, 0)} tokens of its "
                f"{self._which} text; raise max_length, shorten the other text, or {advice}"
            )
        skips = range(1)
        if self._overlap is not None:
            skips = range(0, lengths[truncated] - self._overlap, size - self._overlap)
        rows = [[range(length) for length in lengths] for _ in skips]
        for row, skip in zip(rows, skips, strict=True):
            row[truncated] = self._window(lengths[truncated], size, skip)
        return rows

    def _window(self, length: int, size: int, skip: int = 0) -> range:
        """Return up to `size` tokens, which start `skip` tokens from the end that is kept."""
        if self._side == "right":
            return range(skip, min(length, skip + size))
        return range(max(0, length - skip - size), length - skip)


def _share_room(lengths: list[int], room: int) -> list[int]:
    """As in tokenizers, a spare token goes to the longer text, or in a tie to the second text."""
    shorter = min(*lengths, room // 2)
    return [room - shorter, shorter] if lengths[0] > lengths[1] else [shorter, room - shorter]
