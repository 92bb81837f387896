"""The bytes that each id of a kotok tokenizer stands for, for decoding and for offsets."""

from functools import cached_property
from typing import TYPE_CHECKING

from kotok._util import native_module
from kotok.models import Model
from kotok.stages.layout import Layout, in_id_order, special_ids

if TYPE_CHECKING:
    from kotok._native import TokenTexts


class TokenBytes:
    """Tables from id to bytes. Each is built on first use, so that loading stays fast."""

    def __init__(self, layout: Layout, model: Model) -> None:
        self.layout = layout
        self.folds = layout.folds
        self._model = model

    def decode(self, ids: list[int], keep_special: bool) -> str:
        """Join `ids` into the text that the model saw, without the space added at its start."""
        text = self.decode_natively(ids, keep_special)
        return self.decode_in_python(ids, keep_special) if text is None else text

    def decode_natively(self, ids: object, keep_special: bool) -> str | None:
        """Return None if the native module is missing, or `ids` is not a list of valid ints."""
        texts = self._native_texts_with_special if keep_special else self._native_texts
        return None if texts is None else texts.spell(ids, self.folds)

    def decode_in_python(self, ids: list[int], keep_special: bool) -> str:
        table = self.table(keep_special)
        data = b"".join([table[token_id] for token_id in ids])
        return (data.removeprefix(b" ") if self.folds else data).decode("utf-8", "replace")

    def table(self, keep_special: bool) -> list[bytes]:
        """Return the bytes of each id. Special tokens have none, unless they are kept."""
        return self._bytes_with_special if keep_special else self._bytes

    @cached_property
    def extents(self) -> list[tuple[int, int]]:
        """For each id, how many characters start in it, and 1 if it starts inside a character."""
        later_bytes = bytes(range(0x80, 0xC0))  # in UTF-8, no character starts with these
        return [
            (len(data.translate(None, later_bytes)), 1 if data and data[0] in later_bytes else 0)
            for data in self._bytes
        ]

    @cached_property
    def _native_texts(self) -> "TokenTexts | None":
        return token_texts(self._bytes)

    @cached_property
    def _native_texts_with_special(self) -> "TokenTexts | None":
        return token_texts(self._bytes_with_special)

    @cached_property
    def _bytes(self) -> list[bytes]:
        special, single_bytes = [b""] * len(self.layout.special_tokens), []
        if self.layout.unknown_id is None:
            single_bytes = [bytes([byte]) for byte in range(256)]
        else:
            special[self.layout.unknown_id] = "\ufffd".encode()
        return in_id_order(self.layout, special, single_bytes + self._model.piece_bytes())

    @cached_property
    def _bytes_with_special(self) -> list[bytes]:
        table = list(self._bytes)
        for token, token_id in special_ids(self.layout).items():
            table[token_id] = token.encode()
        return table


def token_texts(texts: list[bytes]) -> "TokenTexts | None":
    """Copy a table from id to bytes into the native module. Return None if that is missing."""
    if not native_module.is_built():
        return None
    from kotok._native import TokenTexts

    return TokenTexts(texts)
