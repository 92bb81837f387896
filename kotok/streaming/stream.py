"""`DecodeStream`, which `Tokenizer.decode_stream` returns, and the interfaces that it uses."""

import re
from collections.abc import Iterable
from typing import Protocol, SupportsIndex

from kotok._util.ids import checked_ids
from kotok.streaming.composing import OPEN_SYLLABLE

_ENDS_OPEN = re.compile(f"{OPEN_SYLLABLE}\\Z")


class Streamable(Protocol):
    """What a stream needs from a tokenizer. A stream can be pickled, but a codec cannot."""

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
    """Decodes one text, one id at a time."""

    def push(self, token_id: int) -> str:
        """Return the text that no later id can change."""

    def finish(self) -> str:
        """Return the rest of the text."""


class DecodeStream:
    """Decodes ids as they arrive. Get one from `Tokenizer.decode_stream`.

    The parts that `push` and `finish` return for a text join to exactly `decode(ids)`. Decoding
    drops the space before the first word, so to continue a prompt, push the prompt's ids first.

    Example:
        >>> tok = kotok.load("mecab+bpe-32k")
        >>> stream = tok.decode_stream()
        >>> stream.push(tok.encode("비가"))
        '비가'
        >>> stream.push(tok.encode("온다"))
        ' 온다'
    """

    def __init__(self, tokenizer: Streamable, keep_special: bool, decoder: StreamDecoder) -> None:
        self._tokenizer, self._keep_special = tokenizer, keep_special
        self._decoder = decoder
        self._held = ""

    def push(self, ids: SupportsIndex | Iterable[SupportsIndex]) -> str:
        """Add ids to the text.

        Args:
            ids: One id, or a list, an array or a tensor of ids.

        Returns:
            The new text that no later id can change. It may be empty. The stream holds back the
            bytes of an unfinished character, and jamo that a final consonant could still join.

        Raises:
            KotokError: If an id is not valid, or if the tokenizer is another library's and changes
                text that was already returned.

        Example:
            >>> tok = kotok.load("mecab+bpe-32k")
            >>> stream = tok.decode_stream()
            >>> [stream.push(token_id) for token_id in tok.encode("뷁")]
            ['', '', '', '뷁']
        """
        values = ids.tolist() if hasattr(ids, "tolist") else ids  # arrays and tensors
        if not isinstance(values, Iterable):
            values = [values]
        token_ids = checked_ids(values, self._tokenizer.vocab_size)
        text = self._held + "".join(map(self._decoder.push, token_ids))
        # Decoding does not compose old Hangul, but a font still draws its jamo as one syllable.
        open_syllable = _ENDS_OPEN.search(text[-2:])
        self._held = open_syllable[0] if open_syllable else ""
        return text.removesuffix(self._held)

    def finish(self) -> str:
        """End the text. The next id that you push starts a new text.

        Returns:
            The text that the stream was still holding back.

        Raises:
            KotokError: If the tokenizer is another library's, and changes text that was already
                returned.

        Example:
            >>> tok = kotok.load("jamo-500")
            >>> stream = tok.decode_stream()
            >>> stream.push(tok.encode("바다"))
            '바'
            >>> stream.finish()
            '다'
        """
        rest = self._held + self._decoder.finish()
        fresh = self._tokenizer.decode_stream(keep_special=self._keep_special)
        self._decoder, self._held = fresh._decoder, ""  # noqa: SLF001
        return rest
