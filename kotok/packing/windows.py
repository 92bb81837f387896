"""A language model's examples, cut from all documents laid end to end."""

from typing import SupportsIndex

from kotok._util.arguments import check_whole_number
from kotok.errors import KotokError
from kotok.packing.shards import Array, Shards, checked_index

_MAX_LENGTH = 1_000_000_000


class Windows:
    """A map-style dataset of `(input, target)`, where the target is one id further on."""

    def __init__(self, shards: Shards, length: int, stride: int) -> None:
        check_whole_number("length", length, 1, _MAX_LENGTH)
        check_whole_number("stride", stride, 1, _MAX_LENGTH)
        if shards.tokens <= length:
            raise KotokError(
                f"a window of {length:,} needs {length + 1:,} ids, and there are "
                f"{shards.tokens:,}; pack more text, or give a shorter length"
            )
        self._shards, self._length, self._stride = shards, length, stride

    def __len__(self) -> int:
        return (self._shards.tokens - self._length - 1) // self._stride + 1

    def __getitem__(self, index: SupportsIndex) -> tuple[Array, Array]:
        start = self._start(index)
        ids = self._shards._ids(start, start + self._length + 1)
        return ids[:-1], ids[1:].copy()  # or masking a target would change its input

    def documents(self, index: SupportsIndex) -> Array:
        """Return the number of the document of each id in this window's input."""
        start = self._start(index)
        return self._shards._document_numbers(start, start + self._length)

    def __repr__(self) -> str:
        return f"<{len(self):,} windows of {self._length:,} ids over {self._shards!r}>"

    def _start(self, index: SupportsIndex) -> int:
        return checked_index(index, len(self), "windows") * self._stride
