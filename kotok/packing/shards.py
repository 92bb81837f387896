"""Reads a packed folder through memory maps."""

import functools
import operator
import os
import reprlib
from bisect import bisect_right
from collections.abc import Iterator
from itertools import accumulate
from pathlib import Path
from typing import TYPE_CHECKING, Any, SupportsIndex

import numpy as np
from numpy.typing import NDArray

from kotok._util.arguments import check_flag
from kotok.errors import KotokError
from kotok.packing import manifest as manifests
from kotok.packing.checks import check_files, fingerprint
from kotok.packing.manifest import FINISHED, UNFINISHED, Manifest
from kotok.tokenizer import Tokenizer

if TYPE_CHECKING:
    from kotok.packing.windows import Windows

Array = NDArray[np.int64]

# Each map holds a file open, and macOS allows 256.
_OPEN_MAPS = 64


class Shards:
    """A packed folder, as a sequence of documents. Each is an int64 array of its own."""

    def __init__(
        self,
        folder: str | os.PathLike[str],
        *,
        tokenizer: Tokenizer | None = None,
        verify: bool = True,
    ) -> None:
        """Open what `kotok.pack` wrote.

        Args:
            folder: It must be finished, and its files of the right sizes.
            tokenizer: Raise unless this one made the ids.
            verify: Whether to read all files once and compare their checksums.
        """
        check_flag("verify", verify)
        path = checked_folder(folder)
        manifest = _finished_manifest(path)
        settings = manifest.settings
        if tokenizer is not None and fingerprint(tokenizer) != settings.tokenizer_sha256:
            raise KotokError(
                f"{path} was packed with another tokenizer ({settings.tokenizer}); "
                "load that one, or pack again"
            )
        check_files(manifest, path, contents=verify)
        self._folder, self._manifest = path.absolute(), manifest
        self._token_starts = [0, *accumulate(shard.tokens for shard in manifest.shards)]
        self._document_starts = [0, *accumulate(shard.documents for shard in manifest.shards)]
        types = {"ids": manifests.ID_TYPES[settings.dtype], "ends": manifests.END_TYPE}
        self._map = functools.lru_cache(_OPEN_MAPS)(functools.partial(_map, self._folder, types))

    @property
    def tokens(self) -> int:
        """How many ids there are, `bos` and `eos` included."""
        return self._token_starts[-1]

    @property
    def vocab_size(self) -> int:
        return self._manifest.settings.vocab_size

    def windows(self, length: int, *, stride: int | None = None) -> "Windows":
        """Return a dataset of inputs and targets. One starts every `stride` ids, or `length`."""
        from kotok.packing.windows import Windows

        return Windows(self, length, length if stride is None else stride)

    def __len__(self) -> int:
        return self._document_starts[-1]

    def __getitem__(self, index: SupportsIndex) -> Array:
        document = checked_index(index, len(self), "documents")
        shard = bisect_right(self._document_starts, document) - 1
        ends, at = self._map(shard, "ends"), document - self._document_starts[shard]
        first = self._token_starts[shard]
        return self._ids(first + (int(ends[at - 1]) if at else 0), first + int(ends[at]))

    def __iter__(self) -> Iterator[Array]:
        return map(self.__getitem__, range(len(self)))

    def __repr__(self) -> str:
        return f"<kotok.Shards {self._folder.name}: {len(self):,} documents, {self.tokens:,} ids>"

    def __reduce__(self) -> tuple[Any, ...]:
        return _reopen, (self._folder, self._manifest)

    def _ids(self, start: int, stop: int) -> Array:
        parts = [self._map(shard, "ids")[low:high] for shard, low, high in self._parts(start, stop)]
        return np.concatenate(parts or [np.zeros(0, np.int64)], dtype=np.int64)

    def _document_numbers(self, start: int, stop: int) -> Array:
        parts = [
            self._document_starts[shard]
            + self._map(shard, "ends").searchsorted(np.arange(low, high, dtype=np.uint64), "right")
            for shard, low, high in self._parts(start, stop)
        ]
        return np.concatenate(parts, dtype=np.int64)

    def _parts(self, start: int, stop: int) -> Iterator[tuple[int, int, int]]:
        """Yield the shards that hold these ids, each with their start and stop within it."""
        while start < stop:
            shard = bisect_right(self._token_starts, start) - 1
            first, end = self._token_starts[shard], min(stop, self._token_starts[shard + 1])
            yield shard, start - first, end - first
            start = end


def checked_folder(folder: object) -> Path:
    if not isinstance(folder, str | os.PathLike) or not os.fspath(folder):
        raise KotokError(f"the folder is {reprlib.repr(folder)}; give a path")
    return Path(folder)


def checked_index(index: SupportsIndex, count: int, what: str) -> int:
    """Raises what a list would, which is how Python's and PyTorch's loops find the end."""
    number = operator.index(index)
    if not -count <= number < count:
        raise IndexError(f"index {number} is out of range: there are {count:,} {what}")
    return number % count


def _finished_manifest(folder: Path) -> Manifest:
    if manifests.is_manifest(folder / FINISHED):
        return manifests.read_manifest(folder / FINISHED)
    if manifests.is_manifest(folder / UNFINISHED):
        raise KotokError(f"{folder} is not finished; run the same `kotok pack` again to go on")
    raise KotokError(f"{folder} has no {FINISHED} of kotok's; give a folder from `kotok pack`")


def _map(folder: Path, types: dict[str, str], shard: int, kind: str) -> NDArray[Any]:
    path = manifests.shard_path(folder, shard, kind)
    try:
        return np.asarray(np.memmap(path, types[kind], "r"))
    except OSError as error:
        raise manifests.unreadable(path, error) from None


def _reopen(folder: Path, manifest: Manifest) -> Shards:
    shards = Shards(folder, verify=False)
    if shards._manifest != manifest:
        raise KotokError(f"{folder} was packed anew after it was opened; open it again")
    return shards
