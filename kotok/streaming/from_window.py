"""The streaming decoder that works with any tokenizer, through its public methods."""

import re

from kotok.errors import KotokError
from kotok.stages.layout import BYTE_PIECES
from kotok.streaming.composing import stable_length
from kotok.streaming.stream import Streamable

# Enough for the four bytes of a character, with special tokens between them.
_CONTEXT_IDS = 8
# For an unfinished character, sentencepiece shows one U+FFFD per byte. Other libraries show one.
_UNFINISHED = re.compile("\ufffd{0,3}\\Z")
_BYTE_PIECES = frozenset(BYTE_PIECES)


class WindowDecoder:
    """Decodes a window of the latest ids again for each new id, and returns the new text."""

    def __init__(self, tokenizer: Streamable, keep_special: bool) -> None:
        self._tokenizer, self._keep_special = tokenizer, keep_special
        self._special = frozenset(tokenizer.special_tokens)
        self._ids: list[int] = []
        self._shown = ""
        """The part of the window's text that has already been returned."""
        self._silent: dict[int, bool] = {}
        self._anchor = self._find_anchor()
        self._composes = self._decode_pieces("\u1100", "\u1161") == "가"
        # If one byte is invalid, the tokenizers library replaces the whole run of byte pieces.
        self._spoils_byte_runs = self._decode_pieces("<0x41>", "<0xFF>") == "\ufffd\ufffd"

    def push(self, token_id: int) -> str:
        is_silent = self._is_silent(token_id)
        if self._ids and self._is_skipped(token_id) and self._is_skipped(self._ids[-1]):
            return ""
        self._ids.append(token_id)
        # Decoding only after a run of such ids keeps the time linear.
        if is_silent or (self._spoils_byte_runs and self._piece(token_id) in _BYTE_PIECES):
            return ""
        text = self._decode_window()
        # Spaces may be stripped because of an earlier id. They must not push it out of the window.
        if text == self._shown and self._ids[-4:] == [token_id] * 4:
            self._ids.pop()
            return ""
        stable = text.removesuffix(_UNFINISHED.findall(text[-3:])[0])
        if self._composes:
            stable = stable[: stable_length(stable)]
        new_text = stable[len(self._shown) :]
        self._shown += new_text
        if len(self._ids) > 2 * _CONTEXT_IDS:
            self._shorten_window(held=text[len(self._shown) :])
        return new_text

    def finish(self) -> str:
        return self._decode_window()[len(self._shown) :]

    def is_idle(self) -> bool:
        return False  # the window needs every id

    def _decode_window(self) -> str:
        text = self._decode(self._ids)
        if not text.startswith(self._shown):
            raise KotokError(
                "this tokenizer changes text that it has already decoded, so it cannot stream; "
                "use decode on all the ids"
            )
        return text

    def _shorten_window(self, held: str) -> None:
        """Drop the older ids, unless that would change the text that is still held back."""
        anchor = self._anchor if self._shown or held else []
        ids = anchor + self._ids[-_CONTEXT_IDS:]
        text = self._decode(ids)
        if text.endswith(held):
            self._ids, self._shown = ids, text.removesuffix(held)

    def _is_silent(self, token_id: int) -> bool:
        """Whether the id adds nothing at the end of a text, like a space that is stripped there."""
        if token_id not in self._silent:
            text = self._decode([*self._anchor, token_id])
            self._silent[token_id] = text == self._decode(self._anchor)
        return self._silent[token_id]

    def _is_skipped(self, token_id: int) -> bool:
        return self._piece(token_id) in self._special and self._is_silent(token_id)

    def _find_anchor(self) -> list[int]:
        """Find a word to put in place of dropped ids, because decoders strip a leading space."""
        for token_id in range(self._tokenizer.vocab_size):
            piece = self._piece(token_id)
            if piece and piece.isalnum() and self._decode([token_id]).isalnum():
                return [token_id]
        return []

    def _decode_pieces(self, *pieces: str) -> str | None:
        ids = [self._tokenizer.piece_to_id(piece) for piece in pieces if piece in self._tokenizer]
        return self._decode(ids) if len(ids) == len(pieces) else None

    def _piece(self, token_id: int) -> str | None:
        try:
            return self._tokenizer.id_to_piece(token_id)
        except KotokError:  # another library may leave some ids unused
            return None

    def _decode(self, ids: list[int]) -> str:
        return self._tokenizer.decode(ids, keep_special=self._keep_special)
