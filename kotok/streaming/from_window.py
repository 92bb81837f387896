"""Streams any tokenizer's ids, by decoding the latest few again with each new one."""

import re

from kotok.errors import KotokError
from kotok.stages.layout import BYTE_PIECES
from kotok.streaming.composing import settled_length
from kotok.streaming.stream import Streamable

# Enough for the four bytes of a character, with a special token between each two.
_CONTEXT_IDS = 8
# sentencepiece shows each byte of an unfinished character; other libraries show one U+FFFD.
_UNFINISHED = re.compile("\ufffd{0,3}\\Z")
_BYTE_PIECES = frozenset(BYTE_PIECES)


class WindowDecoder:
    def __init__(self, tokenizer: Streamable, keep_special: bool) -> None:
        self._tokenizer, self._keep_special = tokenizer, keep_special
        self._special = frozenset(tokenizer.special_tokens)
        self._ids: list[int] = []
        self._shown = ""
        """The start of the text of `_ids`, which has been returned."""
        self._silent: dict[int, bool] = {}
        self._anchor = self._find_anchor()
        self._composes = self._decode_pieces("\u1100", "\u1161") == "가"
        # One bad byte makes tokenizers replace its whole run of byte pieces, good ones too.
        self._spoils_byte_runs = self._decode_pieces("<0x41>", "<0xFF>") == "\ufffd\ufffd"

    def push(self, token_id: int) -> str:
        is_silent = self._is_silent(token_id)
        if self._ids and self._is_dropped(token_id) and self._is_dropped(self._ids[-1]):
            return ""
        self._ids.append(token_id)
        # Putting off the work keeps a long run of these linear.
        if is_silent or (self._spoils_byte_runs and self._piece(token_id) in _BYTE_PIECES):
            return ""
        text = self._text()
        # A run of stripped spaces must not push out of the window what they are stripped after.
        if text == self._shown and self._ids[-4:] == [token_id] * 4:
            self._ids.pop()
            return ""
        settled = text[: len(text) - len(_UNFINISHED.findall(text[-3:])[0])]
        if self._composes:
            settled = settled[: settled_length(settled)]
        new = settled[len(self._shown) :]
        self._shown += new
        if len(self._ids) > 2 * _CONTEXT_IDS:
            self._forget(held=text[len(self._shown) :])
        return new

    def finish(self) -> str:
        return self._text()[len(self._shown) :]

    def _text(self) -> str:
        text = self._decode(self._ids)
        if not text.startswith(self._shown):
            raise KotokError(
                "this tokenizer rewrites text that it has decoded, so it cannot stream; "
                "use decode on all the ids"
            )
        return text

    def _forget(self, held: str) -> None:
        has_begun = bool(self._shown or held)
        ids = self._anchor * has_begun + self._ids[-_CONTEXT_IDS:]
        text = self._decode(ids)
        if text.endswith(held):
            self._ids, self._shown = ids, text.removesuffix(held)

    def _is_silent(self, token_id: int) -> bool:
        """Whether it adds nothing at the end of a text, like a space that is stripped there."""
        if token_id not in self._silent:
            with_it = self._decode([*self._anchor, token_id])
            self._silent[token_id] = with_it == self._decode(self._anchor)
        return self._silent[token_id]

    def _is_dropped(self, token_id: int) -> bool:
        return self._piece(token_id) in self._special and self._is_silent(token_id)

    def _find_anchor(self) -> list[int]:
        """A word to stand for the forgotten text, since decoders strip spaces from the start."""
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
        except KotokError:  # another library's id that is not in use
            return None

    def _decode(self, ids: list[int]) -> str:
        return self._tokenizer.decode(ids, keep_special=self._keep_special)
