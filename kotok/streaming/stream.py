"""What `Tokenizer.decode_stream` returns."""

import re
from collections.abc import Iterable
from typing import Protocol, SupportsIndex

from kotok._util.ids import checked_ids
from kotok.streaming.composing import OPEN_SYLLABLE

_ENDS_OPEN = re.compile(f"{OPEN_SYLLABLE}\\Z")


class Streamable(Protocol):
    """What streaming needs of a tokenizer. It is all public, so that a stream can be pickled."""

    @property
    def vocab_size(self) -> int: ...
    @property
    def special_tokens(self) -> tuple[str, ...]: ...
    def decode(self, ids: Iterable[int], *, keep_special: bool) -> str: ...
    def decode_stream(self, *, keep_special: bool) -> "DecodeStream": ...
    def id_to_piece(self, token_id: int) -> str: ...
    def piece_to_id(self, piece: str) -> int: ...
    def __contains__(self, piece: object) -> bool: ...


class StreamDecoder(Protocol):
    """Decodes one text, an id at a time."""

    def push(self, token_id: int) -> str:
        """Return the text that no later id can change."""

    def finish(self) -> str: ...


class DecodeStream:
    """Decodes one text after another. All that it returns for a text, joined, is `decode(ids)`."""

    def __init__(self, tokenizer: Streamable, keep_special: bool, decoder: StreamDecoder) -> None:
        self._tokenizer, self._keep_special = tokenizer, keep_special
        self._decoder = decoder
        self._held = ""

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
        fresh = self._tokenizer.decode_stream(keep_special=self._keep_special)
        self._decoder, self._held = fresh._decoder, ""  # noqa: SLF001
        return rest
