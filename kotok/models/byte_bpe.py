import functools
import re
from collections.abc import Sequence

from kotok.models.base import Model
from kotok.models.bpe import Bpe

_STRAY_BYTE = re.compile("[\udc80-\udcff]")
_SPELLED_BYTE = re.compile(rb"<0x([89A-F][0-9A-F])>")


class ByteBpe(Model):
    """BPE over UTF-8 bytes, starting from the 256 byte ids.

    Its pieces are those of two bytes or more. A byte that is part of no whole character is
    spelled like `<0xEA>`.
    """

    name = "bbpe"

    def __init__(self, pieces: Sequence[str]) -> None:
        super().__init__(pieces)
        self._bytes = [_parse(piece) for piece in pieces]
        if (
            any(len(data) < 2 for data in self._bytes)
            or tuple(map(spell, self._bytes)) != self.pieces
        ):
            raise ValueError("a piece is a single byte, or its bytes are misspelled")

    def piece_bytes(self) -> list[bytes]:
        return self._bytes

    @functools.cached_property
    def over_bytes(self) -> Bpe:
        """The same model, single bytes included, for units that `as_characters` has rewritten."""
        return Bpe([*map(chr, range(256)), *(data.decode("latin-1") for data in self._bytes)])

    def segment(self, unit: str) -> list[str]:
        parts = self.over_bytes.segment(as_characters(unit))
        return [spell(part.encode("latin-1")) for part in parts]


def as_characters(text: str) -> str:
    """Return one character for each byte."""
    return text.encode().decode("latin-1")


def spell(data: bytes) -> str:
    text = data.decode("utf-8", "surrogateescape")
    return _STRAY_BYTE.sub(lambda stray: f"<0x{ord(stray[0]) & 0xFF:02X}>", text)


def _parse(piece: str) -> bytes:
    return _SPELLED_BYTE.sub(lambda byte: bytes([int(byte[1], 16)]), piece.encode())
