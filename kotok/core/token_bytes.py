"""The bytes that each id of a kotok tokenizer stands for, for decoding and for offsets."""

from functools import cached_property
from typing import TYPE_CHECKING

from kotok._util import native_module
from kotok.models import Model
from kotok.stages.layout import Layout

if TYPE_CHECKING:
    from kotok._native import TokenTexts

_UNKNOWN_TEXT = "\ufffd"


class TokenBytes:
    def __init__(self, layout: Layout, model: Model) -> None:
        self.layout = layout
        self.folds = layout.folds
        self._model = model

    def spell(self, ids: list[int], keep_special: bool) -> str:
        """Return the text that the model saw, without a space that was put before it."""
        spelled = self.spell_natively(ids, keep_special)
        return self.spell_in_python(ids, keep_special) if spelled is None else spelled

    def spell_natively(self, ids: object, keep_special: bool) -> str | None:
        """Return None without the module, or for anything but a list of plain, valid ids."""
        texts = self._native_texts_with_special if keep_special else self.native_texts
        return None if texts is None else texts.spell(ids, self.folds)

    def spell_in_python(self, ids: list[int], keep_special: bool) -> str:
        table = self.table(keep_special)
        data = b"".join([table[token_id] for token_id in ids])
        return (data.removeprefix(b" ") if self.folds else data).decode("utf-8", "replace")

    def table(self, keep_special: bool) -> list[bytes]:
        """Return the bytes of each id. Special tokens have none, unless they are kept."""
        return self._bytes_with_special if keep_special else self._bytes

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
