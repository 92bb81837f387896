"""`DecodeStream`, which `Tokenizer.decode_stream` returns, and the interfaces that it uses."""

from collections.abc import Iterable, Mapping
from typing import Protocol, SupportsIndex

from kotok._util.ids import checked_ids
from kotok.streaming.composing import open_syllable_at_end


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

    def is_idle(self) -> bool:
        """Whether an id of whole characters would give just those, and change nothing here."""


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

    # Streams that the first release pickled have neither of these.
    _is_idle = False
    _whole_texts: Mapping[int, str] = {}

    def __init__(
        self,
        tokenizer: Streamable,
        keep_special: bool,
        decoder: StreamDecoder,
        whole_texts: Mapping[int, str],
    ) -> None:
        """`whole_texts` has the text of each id that an idle decoder does not need to see."""
        self._tokenizer, self._keep_special = tokenizer, keep_special
        self._decoder, self._whole_texts = decoder, whole_texts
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
        if self._is_idle and type(ids) is int and (text := self._whole_texts.get(ids)):
            return text
        vocab_size = self._tokenizer.vocab_size
        if type(ids) is int and 0 <= ids < vocab_size:
            text = self._held + self._decoder.push(ids)
        else:
            values = ids.tolist() if hasattr(ids, "tolist") else ids  # arrays and tensors
            if not isinstance(values, Iterable):
                values = [values]
            text = self._held + "".join(map(self._decoder.push, checked_ids(values, vocab_size)))
        # Decoding does not compose old Hangul, but a font still draws its jamo as one syllable.
        self._held = open_syllable_at_end(text)
        self._is_idle = not self._held and self._decoder.is_idle()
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
        self._is_idle = False
        return rest
