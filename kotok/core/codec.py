"""The inside of a `Tokenizer`: what the rest of kotok may ask of any tokenizer.

`Tokenizer` is the public face, and checks its callers' arguments. Its codec does the work. A new
member of a codec is not public, so it does not have to be kept in later releases.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from itertools import chain
from typing import TYPE_CHECKING

from kotok._util.ids import FlatIds, flattened
from kotok._util.texts import map_batches
from kotok.core.vocabulary import Vocabulary
from kotok.errors import KotokError

if TYPE_CHECKING:
    from kotok._native import Encoder

Alignment = tuple[list[int], list[tuple[int, int]], list[int | None]]
"""The ids of one text, their offsets and their word ids."""


class Codec(ABC):
    native: "Encoder | None" = None
    """All stages as one native object, if each has a native twin. It replaces `encode_texts`."""
    releases_gil = False
    """Whether threads make it faster. If not, only processes do."""

    def __init__(self, name: str, vocabulary: Vocabulary) -> None:
        self.name = name
        self.vocabulary = vocabulary

    @abstractmethod
    def encode_texts(self, texts: tuple[str, ...], threads: int) -> list[list[int]]:
        """Return the ids of each text. Raises UnicodeError on a lone surrogate."""

    @abstractmethod
    def align(self, text: str) -> Alignment: ...

    @abstractmethod
    def decode(self, ids: list[int], keep_special: bool) -> str:
        """`ids` must be in range."""

    @abstractmethod
    def losses(self) -> list[str]:
        """Name what decoding does not give back, such as `lower`."""

    def piece(self, token_id: int) -> str:
        piece = self.vocabulary.pieces[token_id]
        if piece is None:
            raise KotokError(f"{self.name} does not use id {token_id}; check where it came from")
        return piece

    def pieces_of(self, ids: list[int]) -> list[str]:
        pieces = self.vocabulary.pieces
        return [pieces[token_id] or "" for token_id in ids]

    def readable_pieces_of(self, ids: list[int]) -> list[str]:
        """Like `pieces_of`, but spelled for people where the library's own spelling is not."""
        return self.pieces_of(ids)

    def encode_batch(
        self, texts: Iterable[str], threads: int, bos_id: int | None, eos_id: int | None
    ) -> list[list[int]]:
        def encode(batch: tuple[str, ...], threads: int) -> list[list[int]]:
            if self.native:
                return self.native.lists(batch, threads, bos_id, eos_id)
            return [enclosed(ids, bos_id, eos_id) for ids in self.encode_texts(batch, threads)]

        parts = list(map_batches(encode, texts, threads, self.native is not None))
        return parts[0] if len(parts) == 1 else list(chain.from_iterable(parts))

    def encode_flat(
        self, texts: Iterable[str], threads: int, bos_id: int | None, eos_id: int | None
    ) -> FlatIds:
        def encode(batch: tuple[str, ...], threads: int) -> FlatIds:
            if self.native:
                return self.native.flat(batch, threads, bos_id, eos_id)
            rows = self.encode_texts(batch, threads)
            return flattened([enclosed(ids, bos_id, eos_id) for ids in rows])

        parts = map_batches(encode, texts, threads, self.native is not None)
        ids, lengths = next(parts, (bytearray(), bytearray()))
        for more_ids, more_lengths in parts:
            ids += more_ids
            lengths += more_lengths
        return ids, lengths


def enclosed(ids: list[int], bos_id: int | None, eos_id: int | None) -> list[int]:
    """Put the special ids before and after `ids`, in place."""
    if bos_id is not None:
        ids.insert(0, bos_id)
    if eos_id is not None:
        ids.append(eos_id)
    return ids
