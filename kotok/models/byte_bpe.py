"""Byte-pair encoding (BPE) over UTF-8 bytes."""

import functools
import re
from collections.abc import Sequence

from kotok.models.base import Model
from kotok.models.bpe import Bpe

MAX_NATIVE_PIECES = 2_000_000
"""The most pieces that cpp/pair_ranks.h holds. Python runs a larger vocabulary."""

_STRAY_BYTE = re.compile("[\udc80-\udcff]")
_BYTE_ESCAPE = re.compile(rb"<0x([89A-F][0-9A-F])>")


class ByteBpe(Model):
    """BPE over UTF-8 bytes. It starts from the 256 byte ids, so no text is unknown to it.

    Args:
        pieces: The pieces of two bytes or more, in the order of their merges. Write a byte that
            is not part of a whole character like `<0xEA>`. See also `Model`.

    Raises:
        ValueError: A piece is a single byte, or has a whole character written as bytes.

    Example:
        >>> kotok.models.ByteBpe(["<0xEA><0xB0>", "가"]).segment("가각")
        ['가', '<0xEA><0xB0>', '<0x81>']
    """

    name = "bbpe"

    def __init__(self, pieces: Sequence[str]) -> None:
        super().__init__(pieces)
        self._bytes = list(map(str.encode, pieces))
        with_escapes = [index for index, piece in enumerate(pieces) if "<0x" in piece]
        for index in with_escapes:
            self._bytes[index] = _BYTE_ESCAPE.sub(_unescape_byte, self._bytes[index])
        is_misspelled = any(spell(self._bytes[index]) != pieces[index] for index in with_escapes)
        if is_misspelled or 1 in map(len, self._bytes):
            raise ValueError("a piece is a single byte, or its bytes are misspelled")

    def piece_bytes(self) -> list[bytes]:
        return self._bytes

    @functools.cached_property
    def over_bytes(self) -> Bpe:
        """The same model as a `Bpe` in which each byte is one Latin-1 character.

        Its first 256 pieces are the single bytes.

        Example:
            >>> kotok.models.ByteBpe(["가"]).over_bytes.pieces[256].encode("latin-1").decode()
            '가'
        """
        return Bpe(pieces_over_bytes(self))

    def segment(self, unit: str) -> list[str]:
        """Segment one unit.

        Args:
            unit: The text between two cuts, with its folded space if it has one.

        Returns:
            Pieces and single bytes, whose bytes join to `unit`. A byte that is not part of a whole
            character is written like `<0xEA>`.

        Example:
            >>> kotok.models.ByteBpe(["<0xEA><0xB0>"]).segment("각!")
            ['<0xEA><0xB0>', '<0x81>', '!']
        """
        parts = self.over_bytes.segment(as_characters(unit))
        return [spell(part.encode("latin-1")) for part in parts]


def pieces_over_bytes(model: ByteBpe) -> tuple[str, ...]:
    """Return the 256 bytes and the model's pieces, with a Latin-1 character for each byte."""
    return (*map(chr, range(256)), *[data.decode("latin-1") for data in model.piece_bytes()])


def as_characters(text: str) -> str:
    """Return one Latin-1 character for each UTF-8 byte of `text`."""
    return text.encode().decode("latin-1")


def spell(data: bytes) -> str:
    """Write bytes as a piece: whole characters as they are, and other bytes like `<0xEA>`."""
    text = data.decode("utf-8", "surrogateescape")
    return _STRAY_BYTE.sub(lambda stray: f"<0x{ord(stray[0]) & 0xFF:02X}>", text)


def _unescape_byte(escape: re.Match[bytes]) -> bytes:
    return bytes([int(escape[1], 16)])
