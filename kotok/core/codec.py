"""The inside of a `Tokenizer`: what the rest of kotok may ask of any tokenizer.

`Tokenizer` is the public interface, and checks its callers' arguments. Its codec does the work. The
members of a codec are not public, so later releases do not have to keep them.
"""

from abc import ABC, abstractmethod
from array import array
from collections.abc import Callable, Iterable
from itertools import chain
from typing import TYPE_CHECKING

from kotok._util.texts import map_batches
from kotok.core.alignment import Alignment, Encoding, with_special_ids
from kotok.core.vocabulary import Vocabulary
from kotok.errors import KotokError

if TYPE_CHECKING:
    from kotok._native import Encoder
    from kotok.core.flat_encoding import FlatEncoding

FlatIds = tuple[bytearray, bytearray]
"""The ids of all texts in a row (32 bits each), and the number of ids per text (64 bits each)."""


class Codec(ABC):
    """Turns text into ids and back. Each kind of tokenizer has its own subclass."""

    native: "Encoder | None" = None
    """All stages as one native object, if each has a twin. Batches then skip `encode_texts`."""
    releases_gil = False
    """Whether more threads make encoding faster. If not, only more processes do."""

    def __init__(self, name: str, vocabulary: Vocabulary) -> None:
        self.name = name
        self.vocabulary = vocabulary

    @abstractmethod
    def encode_texts(self, texts: tuple[str, ...], threads: int) -> list[list[int]]:
        """Return the ids of each text. Raises UnicodeError on a lone surrogate."""

    @abstractmethod
    def align(self, text: str) -> Alignment:
        """Encode a text with no lone surrogate, and find the span and the eojeol of each token."""

    @abstractmethod
    def decode(self, ids: list[int], keep_special: bool) -> str:
        """Return the text of `ids`. The caller has checked that they are in range."""

    @abstractmethod
    def losses(self) -> list[str]:
        """Return the names of whatever makes decoding lose text, such as `lower`."""

    def piece(self, token_id: int) -> str:
        piece = self.vocabulary.pieces[token_id]
        if piece is None:
            raise KotokError(f"{self.name} does not use id {token_id}; check where it came from")
        return piece

    def pieces_of(self, ids: list[int]) -> list[str]:
        pieces = self.vocabulary.pieces
        return [pieces[token_id] or "" for token_id in ids]

    def readable_pieces_of(self, ids: list[int]) -> list[str]:
        """Like `pieces_of`, but as readable text if the library writes its pieces in a code."""
        return self.pieces_of(ids)

    def encode_batch(
        self, texts: Iterable[str], threads: int, bos_id: int | None, eos_id: int | None
    ) -> list[list[int]]:
        def encode(batch: tuple[str, ...], threads: int) -> list[list[int]]:
            if self.native:
                return self.native.lists(batch, threads, bos_id, eos_id)
            return [
                add_special_ids(ids, bos_id, eos_id) for ids in self.encode_texts(batch, threads)
            ]

        batches = list(map_batches(encode, texts, threads, self.native is not None))
        return batches[0] if len(batches) == 1 else list(chain.from_iterable(batches))

    def encode_flat(
        self, texts: Iterable[str], threads: int, bos_id: int | None, eos_id: int | None
    ) -> FlatIds:
        def encode(batch: tuple[str, ...], threads: int) -> FlatIds:
            if self.native:
                return self.native.flat(batch, threads, bos_id, eos_id)
            rows = [
                add_special_ids(ids, bos_id, eos_id) for ids in self.encode_texts(batch, threads)
            ]
            all_ids = array("I", chain.from_iterable(rows))
            return bytearray(all_ids), bytearray(array("q", map(len, rows)))

        batches = map_batches(encode, texts, threads, self.native is not None)
        ids, lengths = next(batches, (bytearray(), bytearray()))
        for more_ids, more_lengths in batches:
            ids += more_ids
            lengths += more_lengths
        return ids, lengths

    def encoding_of(self, text: str) -> Encoding:
        """Like `align`, but with the pieces. Raises UnicodeError on a lone surrogate."""
        text.encode()
        ids, offsets, word_ids = self.align(text)
        return Encoding(ids, self.pieces_of(ids), offsets, word_ids)

    def align_flat(
        self, texts: Iterable[str], threads: int, bos_id: int | None, eos_id: int | None
    ) -> "FlatEncoding":
        from kotok.core.flat_encoding import joined

        def align(batch: tuple[str, ...], threads: int) -> "FlatEncoding":
            return self._align_batch(batch, threads, bos_id, eos_id)

        return joined(map_batches(align, texts, threads, self.native is not None))

    def _align_batch(
        self, texts: tuple[str, ...], threads: int, bos_id: int | None, eos_id: int | None
    ) -> "FlatEncoding":
        from kotok.core.flat_encoding import from_lists

        return from_lists([self._align_with_special(text, bos_id, eos_id) for text in texts])

    def _align_with_special(self, text: str, bos_id: int | None, eos_id: int | None) -> Alignment:
        str.encode(text)  # raises on a lone surrogate, and on anything but a str
        return with_special_ids(self.align(text), text, bos_id, eos_id)

    def slice_counter(self, text: str) -> Callable[[int, int], int]:
        """Return a function that counts the ids of `text[start:end]`, for use on one thread."""
        if self.native:
            from kotok._native import SliceCounter

            return SliceCounter(self.native, text).count
        return lambda start, end: len(self.encode_texts((text[start:end],), 1)[0])


def add_special_ids(ids: list[int], bos_id: int | None, eos_id: int | None) -> list[int]:
    """Put the special ids before and after `ids`, in place."""
    if bos_id is not None:
        ids.insert(0, bos_id)
    if eos_id is not None:
        ids.append(eos_id)
    return ids
