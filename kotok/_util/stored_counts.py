"""Counted texts in a temporary file, for when a dict of them would take too much memory."""

import marshal
import tempfile
import weakref
from collections.abc import Iterable, Iterator, Mapping
from itertools import islice
from operator import itemgetter
from typing import Any

from kotok.errors import explain_os_errors

_BLOCK_ROWS = 2000
# Smaller counts stay in memory, so that a small run needs no disk.
_BYTES_IN_MEMORY = 200_000


class StoredCounts(Mapping[str, int]):
    """Rows of a text and its count, to be read in order, as often as needed.

    Looking one text up reads all rows. The file has no name, so it is deleted even after `kill -9`.
    """

    def __init__(self, rows: Iterable[tuple[str, int]]) -> None:
        self._file = tempfile.SpooledTemporaryFile(_BYTES_IN_MEMORY)  # noqa: SIM115
        self.close = weakref.finalize(self, self._file.close)
        self._block_sizes: list[int] = []
        self._length = 0
        rows = iter(rows)
        with explain_os_errors("cannot write counts to disk", "set TMPDIR to a larger disk"):
            while block := list(islice(rows, _BLOCK_ROWS)):
                self._block_sizes.append(self._file.write(marshal.dumps(block)))
                self._length += len(block)
            self._file.flush()

    def blocks(self) -> Iterator[list[tuple[str, int]]]:
        position = 0
        for size in self._block_sizes:
            self._file.seek(position)  # another reader may have moved it
            position += size
            yield marshal.loads(self._file.read(size))

    def items(self) -> Any:
        return (row for block in self.blocks() for row in block)

    def values(self) -> Any:
        return map(itemgetter(1), self.items())

    def __iter__(self) -> Iterator[str]:
        return map(itemgetter(0), self.items())

    def __len__(self) -> int:
        return self._length

    def __getitem__(self, text: str) -> int:
        if counts := [count for other, count in self.items() if other == text]:
            return int(sum(counts))
        raise KeyError(text)
