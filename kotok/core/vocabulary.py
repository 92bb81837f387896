"""What each id means: the special tokens, then any 256 bytes, then the model's pieces."""

from functools import cached_property
from typing import TYPE_CHECKING

from kotok._util import native_module
from kotok.models import ByteBpe, Model
from kotok.stages.layout import BYTE_PIECES, Layout

if TYPE_CHECKING:
    from kotok._native import TokenTexts

_UNKNOWN_TEXT = "\ufffd"


class Vocabulary:
    def __init__(self, layout: Layout, model: Model) -> None:
        self.layout = layout
        self.folds = layout.folds
        self._model = model
        single_bytes = list(BYTE_PIECES) if layout.byte_fallback else []
        if isinstance(model, ByteBpe):
            if not layout.byte_fallback:
                raise ValueError("a byte-level model needs the bytes")
            # No other piece spells these characters.
            single_bytes[0x20:0x7F] = map(chr, range(0x20, 0x7F))
        mark = layout.space_mark
        shown = (piece.replace(" ", mark) for piece in (*single_bytes, *model.pieces))
        self.pieces = (*layout.special_tokens, *shown)
        self.ids = dict(zip(self.pieces, range(len(self.pieces)), strict=True))
        if len(self.ids) < len(self.pieces):
            raise ValueError("two ids have the same piece")

    def spell(self, ids: list[int], keep_special: bool) -> str:
        """Return the text that the model saw, without a space that was put before it."""
        spelled = self.spell_natively(ids, keep_special)
        return self.spell_in_python(ids, keep_special) if spelled is None else spelled

    def spell_natively(self, ids: object, keep_special: bool) -> str | None:
        """Return None without the module, or for anything but a list of plain, valid ids."""
        texts = self._native_texts_with_special if keep_special else self.native_texts
        return None if texts is None else texts.spell(ids, self.folds)

    def spell_in_python(self, ids: list[int], keep_special: bool) -> str:
        table = self._bytes_with_special if keep_special else self._bytes
        data = b"".join([table[token_id] for token_id in ids])
        return (data.removeprefix(b" ") if self.folds else data).decode("utf-8", "replace")

    @cached_property
    def extents(self) -> list[tuple[int, int]]:
        """For each id, how many characters start in it, and 1 if it starts inside a character."""
        continuing = bytes(range(0x80, 0xC0))
        return [
            (len(data.translate(None, continuing)), int(data != data.lstrip(continuing)))
            for data in self._bytes
        ]

    @cached_property
    def native_texts(self) -> "TokenTexts | None":
        return token_texts(self._bytes)

    @cached_property
    def _native_texts_with_special(self) -> "TokenTexts | None":
        return token_texts(self._bytes_with_special)

    @cached_property
    def _bytes(self) -> list[bytes]:
        layout = self.layout
        special = [
            _UNKNOWN_TEXT * (token == layout.unknown_token) for token in layout.special_tokens
        ]
        single_bytes = [bytes([byte]) for byte in range(256)] if layout.byte_fallback else []
        return [text.encode() for text in special] + single_bytes + self._model.piece_bytes()

    @cached_property
    def _bytes_with_special(self) -> list[bytes]:
        spellings = [token.encode() for token in self.layout.special_tokens]
        return spellings + self._bytes[len(spellings) :]


def token_texts(texts: list[bytes]) -> "TokenTexts | None":
    """Return the native table of some bytes for each id, if the module is there."""
    if not native_module.is_built():
        return None
    from kotok._native import TokenTexts

    return TokenTexts(texts)
