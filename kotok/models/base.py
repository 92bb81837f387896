from abc import abstractmethod
from collections.abc import Sequence
from typing import Any

from kotok._util.texts import SURROGATE
from kotok.stages.base import Stage

# Far above any learned piece. It keeps a damaged file from making loading slow.
MAX_PIECE_CHARS = 256


class Model(Stage):
    """Pieces are plain text: a leading space is U+0020 here, and `▁` only where it is shown."""

    def __init__(self, pieces: Sequence[str]) -> None:
        if not isinstance(pieces, list | tuple) or set(map(type, pieces)) - {str}:
            raise ValueError("the pieces are not a list of strings")
        self.pieces = tuple(pieces)
        self.index = dict(zip(pieces, range(len(pieces)), strict=True))
        self.longest = max(map(len, pieces), default=1)
        if len(self.index) < len(pieces) or "" in self.index or self.longest > MAX_PIECE_CHARS:
            raise ValueError("a piece is repeated, empty or too long")
        if SURROGATE.search("".join(pieces)):
            raise ValueError("a piece has a lone surrogate")

    @property
    def learned_pieces(self) -> tuple[str, ...]:
        """The pieces other than white space and single characters, in the order of their ids."""
        return tuple(piece for piece in self.pieces if len(piece) > 1 and not piece.isspace())

    @abstractmethod
    def segment(self, unit: str) -> list[str]:
        """Return parts that join to `unit`. Each is a piece, or one character that no piece is."""

    def piece_bytes(self) -> list[bytes]:
        """Return what each piece decodes to."""
        return [piece.encode() for piece in self.pieces]

    def settings(self) -> dict[str, Any]:
        return {"pieces": self.pieces}
