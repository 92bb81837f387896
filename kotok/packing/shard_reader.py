"""Reads ids from the shards of a folder, through memory maps."""

import functools
from bisect import bisect_right
from collections.abc import Iterator
from itertools import accumulate
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kotok.packing.checks import explain_read_errors
from kotok.packing.manifest import END_TYPE, ID_TYPES, Manifest, shard_path

Array = NDArray[np.int64]

# Each memory map keeps a file open, and macOS allows only 256 open files.
_OPEN_MAPS = 64


class ShardReader:
    """Reads all shards as if they were one array. `start` and `stop` are positions in it."""

    def __init__(self, folder: Path, manifest: Manifest) -> None:
        self.folder, self.manifest = folder, manifest
        self.token_starts = [0, *accumulate(shard.tokens for shard in manifest.shards)]
        self.document_starts = [0, *accumulate(shard.documents for shard in manifest.shards)]
        types = {"ids": ID_TYPES[manifest.settings.dtype], "ends": END_TYPE}
        self._map = functools.lru_cache(_OPEN_MAPS)(functools.partial(_open_map, folder, types))

    def document(self, document: int) -> Array:
        shard = bisect_right(self.document_starts, document) - 1
        ends, index = self._map(shard, "ends"), document - self.document_starts[shard]
        start = int(ends[index - 1]) if index else 0
        shard_start = self.token_starts[shard]
        return self.ids(shard_start + start, shard_start + int(ends[index]))

    def ids(self, start: int, stop: int) -> Array:
        parts = [self._map(shard, "ids")[low:high] for shard, low, high in self._parts(start, stop)]
        return np.concatenate(parts or [np.zeros(0, np.int64)], dtype=np.int64)

    def document_numbers(self, start: int, stop: int) -> Array:
        parts = [
            self.document_starts[shard]
            + self._map(shard, "ends").searchsorted(np.arange(low, high, dtype=np.uint64), "right")
            for shard, low, high in self._parts(start, stop)
        ]
        return np.concatenate(parts, dtype=np.int64)

    def _parts(self, start: int, stop: int) -> Iterator[tuple[int, int, int]]:
        """Yield each shard that holds some of these ids, with their start and stop in the shard."""
        while start < stop:
            shard = bisect_right(self.token_starts, start) - 1
            first, end = self.token_starts[shard], min(stop, self.token_starts[shard + 1])
            yield shard, start - first, end - first
            start = end


def _open_map(folder: Path, types: dict[str, str], shard: int, kind: str) -> NDArray[Any]:
    path = shard_path(folder, shard, kind)
    with explain_read_errors(path):
        return np.asarray(np.memmap(path, types[kind], "r"))
