"""Reads ids from the shards of a folder, through memory maps."""

import functools
from bisect import bisect_right
from collections.abc import Iterator
from itertools import accumulate
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kotok.packing import manifest as manifests
from kotok.packing.manifest import Manifest

Array = NDArray[np.int64]

# Each map holds a file open, and macOS allows 256.
_OPEN_MAPS = 64


class ShardReader:
    """Positions count the ids of all shards, laid end to end."""

    def __init__(self, folder: Path, manifest: Manifest) -> None:
        self.folder, self.manifest = folder, manifest
        self.token_starts = [0, *accumulate(shard.tokens for shard in manifest.shards)]
        self.document_starts = [0, *accumulate(shard.documents for shard in manifest.shards)]
        types = {"ids": manifests.ID_TYPES[manifest.settings.dtype], "ends": manifests.END_TYPE}
        self._map = functools.lru_cache(_OPEN_MAPS)(functools.partial(_map, self.folder, types))

    def document(self, document: int) -> Array:
        shard = bisect_right(self.document_starts, document) - 1
        ends, at = self._map(shard, "ends"), document - self.document_starts[shard]
        first = self.token_starts[shard]
        return self.ids(first + (int(ends[at - 1]) if at else 0), first + int(ends[at]))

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
        """Yield the shards that hold these ids, each with their start and stop within it."""
        while start < stop:
            shard = bisect_right(self.token_starts, start) - 1
            first, end = self.token_starts[shard], min(stop, self.token_starts[shard + 1])
            yield shard, start - first, end - first
            start = end


def _map(folder: Path, types: dict[str, str], shard: int, kind: str) -> NDArray[Any]:
    path = manifests.shard_path(folder, shard, kind)
    try:
        return np.asarray(np.memmap(path, types[kind], "r"))
    except OSError as error:
        raise manifests.unreadable(path, error) from None
