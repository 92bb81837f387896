"""The interface of a model."""

from abc import abstractmethod
from collections.abc import Sequence
from typing import Any

from kotok._util.texts import SURROGATE
from kotok.stages.base import Stage

# Far longer than any learned piece. The limit keeps a damaged file from making loading slow.
MAX_PIECE_CHARS = 256


class Model(Stage):
    """The base class of models, which segment a unit into pieces.

    To write your own, set `name`, define `segment`, and decorate the class with `kotok.register`.
    If `__init__` takes more arguments than `pieces`, add them to `settings`. A `Learner` of your
    own returns the model, and may have the same name.

    Args:
        pieces: A list or a tuple of the pieces, in the order of their ids. They are plain text:
            a space is U+0020, and only a tokenizer shows it as `▁`. The special tokens and the
            256 bytes are not among them.

    Attributes:
        pieces: The pieces, as a tuple.
        index: The position of each piece in `pieces`.
        longest: The number of characters in the longest piece.

    Raises:
        ValueError: A piece is repeated, empty, longer than 256 characters, or not valid text.

    Example:
        >>> class UnitOrCharacters(kotok.models.Model):
        ...     name = "unit_or_characters"
        ...     def segment(self, unit):
        ...         return [unit] if unit in self.index else list(unit)
        >>> model = UnitOrCharacters(["학", "교", "학교"])
        >>> model.segment("학교"), model.segment("교학")
        (['학교'], ['교', '학'])
    """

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
        """The pieces other than white space and single characters, in the order of their ids.

        Example:
            >>> kotok.models.Bpe([" ", "학", "교", "학교"]).learned_pieces
            ('학교',)
        """
        return tuple(piece for piece in self.pieces if len(piece) > 1 and not piece.isspace())

    @abstractmethod
    def segment(self, unit: str) -> list[str]:
        """Segment one unit.

        Args:
            unit: The text between two cuts, with its folded space if it has one.

        Returns:
            Parts that join to exactly `unit`. Each part is a piece, or a single character that
            has no piece. A tokenizer encodes such a character as bytes, or as the unknown token.

        Example:
            >>> kotok.models.Bpe(["학", "교", "학교"]).segment("학교로")
            ['학교', '로']
        """

    def piece_bytes(self) -> list[bytes]:
        """Return what each piece decodes to.

        Returns:
            The UTF-8 bytes of each piece, in the order of `pieces`.

        Example:
            >>> kotok.models.Bpe(["a", "가"]).piece_bytes() == [b"a", "가".encode()]
            True
        """
        return [piece.encode() for piece in self.pieces]

    def settings(self) -> dict[str, Any]:
        """Return what a tokenizer file records of this model.

        Returns:
            The arguments of `__init__`, as JSON values.

        Example:
            >>> kotok.models.Unigram(["가", "나"], [-1, -2]).settings()
            {'pieces': ('가', '나'), 'scores': (-1.0, -2.0)}
        """
        return {"pieces": self.pieces}
