"""Which tokens of a text, or of a pair, go into each row."""

from dataclasses import dataclass

from kotok.errors import KotokError

TRUNCATIONS = ("longest", "first", "second")
SIDES = ("right", "left")


@dataclass(frozen=True)
class Truncation:
    room: int | None
    """How many tokens fit beside the template's. None means any number."""
    which: str
    side: str
    overlap: int | None
    """None drops what does not fit."""

    def rows(self, lengths: list[int], index: int) -> list[list[range]]:
        """Return, for each row of the example at `index`, the tokens it takes from each text."""
        if self.room is None or sum(lengths) <= self.room:
            return [[range(length) for length in lengths]]
        if self.which == "longest" and len(lengths) == 2:
            sizes = _fair_shares(lengths, self.room)
            return [list(map(self._window, lengths, sizes))]

        cut = int(self.which == "second")
        size = self.room - (sum(lengths) - lengths[cut])
        if size <= (self.overlap or 0):
            raise KotokError(
                f"the pair at index {index} leaves room for {max(size, 0)} tokens of its "
                f"{self.which} text; raise max_length, shorten the other text, or "
                + ("lower overlap" if self.overlap else "use truncation='longest'")
            )
        skips = range(1)
        if self.overlap is not None:
            skips = range(0, lengths[cut] - self.overlap, size - self.overlap)
        return [
            [
                self._window(length, size, skip) if text == cut else range(length)
                for text, length in enumerate(lengths)
            ]
            for skip in skips
        ]

    def _window(self, length: int, size: int, skip: int = 0) -> range:
        if self.side == "right":
            return range(skip, min(length, skip + size))
        return range(max(0, length - skip - size), length - skip)


def _fair_shares(lengths: list[int], room: int) -> list[int]:
    """As in tokenizers, an odd token goes to the longer text, or in a tie to the second."""
    shorter = min(*lengths, room // 2)
    return [room - shorter, shorter] if lengths[0] > lengths[1] else [shorter, room - shorter]
