"""What `Tokenizer.decode_stream` returns."""

import re
from collections.abc import Iterable
from typing import Protocol, SupportsIndex

from kotok._util.ids import checked_ids
from kotok.normalizers.decomposers import NFD, Jamo
from kotok.own_tokenizer import OwnTokenizer
from kotok.streaming.composing import OPEN_SYLLABLE
from kotok.streaming.from_bytes import ByteDecoder
from kotok.streaming.from_window import WindowDecoder
from kotok.tokenizer import Tokenizer

_ENDS_OPEN = re.compile(f"{OPEN_SYLLABLE}\\Z")


class _Decoder(Protocol):
    def push(self, token_id: int) -> str:
        """Return the text that no later id can change."""

    def finish(self) -> str: ...


class DecodeStream:
    """Decodes one text after another. All that it returns for a text, joined, is `decode(ids)`."""

    _decoder: _Decoder
    _held: str

    def __init__(self, tokenizer: Tokenizer, keep_special: bool) -> None:
        self._tokenizer, self._keep_special = tokenizer, keep_special
        self._start()

    def push(self, ids: SupportsIndex | Iterable[SupportsIndex]) -> str:
        """Take one id or several, and return the text that they complete, which may be empty."""
        given = ids.tolist() if hasattr(ids, "tolist") else ids
        checked = checked_ids(
            given if isinstance(given, Iterable) else [given], self._tokenizer.vocab_size
        )
        text = self._held + "".join(map(self._decoder.push, checked))
        # Jamo that decoding leaves loose, as in old Hangul, are still drawn as one syllable.
        found = _ENDS_OPEN.search(text[-2:])
        self._held = found[0] if found else ""
        return text.removesuffix(self._held)

    def finish(self) -> str:
        """Return what was held back. The next id starts a new text."""
        rest = self._held + self._decoder.finish()
        self._start()
        return rest

    def _start(self) -> None:
        tokenizer = self._tokenizer
        self._held = ""
        if not isinstance(tokenizer, OwnTokenizer):
            self._decoder = WindowDecoder(tokenizer, self._keep_special)
            return
        decomposer = tokenizer._parts.normalizer.decomposer
        if decomposer is None or type(decomposer) in (Jamo, NFD):
            self._decoder = ByteDecoder(tokenizer._vocabulary, decomposer, self._keep_special)
        else:
            self._decoder = WindowDecoder(tokenizer, self._keep_special)
