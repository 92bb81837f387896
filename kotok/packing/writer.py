"""Appends documents to shards, and notes now and then how far it is."""

import contextlib
import hashlib
import os
import re
import time
from pathlib import Path

import numpy as np

from kotok._util.atomic_write import write_atomically
from kotok.errors import KotokError
from kotok.packing.checks import verified_start
from kotok.packing.encoding import Documents
from kotok.packing.manifest import (
    END_TYPE,
    FINISHED,
    UNFINISHED,
    Input,
    Manifest,
    Shard,
    shard_path,
)

_SAVE_SECONDS = 2.0
_OWN_FILE = re.compile(r"shard-[0-9]{5,}\.(ids|ends)|\.kotok-[0-9a-f]{16}\.tmp")


class _File:
    """Goes on after its first `size` bytes. What a stopped run wrote beyond them is dropped."""

    def __init__(self, path: Path, size: int = 0, checksum: str = "") -> None:
        self._hash = verified_start(path, size, checksum) if checksum else hashlib.sha256()
        self._file = path.open("ab")
        self._file.truncate(size)

    def append(self, data: bytes) -> None:
        self._file.write(data)
        self._hash.update(data)

    def sync(self) -> str:
        """Return the checksum, once all is on the disk."""
        self._file.flush()
        os.fsync(self._file.fileno())
        return self._hash.hexdigest()

    def close(self) -> None:
        with contextlib.suppress(OSError):  # all that a manifest counts on has been synced
            self._file.close()


class ShardWriter:
    """Raises OSError if the disk fails."""

    def __init__(self, folder: Path, manifest: Manifest) -> None:
        self._folder, self._manifest = folder, manifest
        self._files: list[_File] = []
        recorded = list(manifest.files(folder))
        for file in recorded[:-2]:
            verified_start(*file)
        self._files += (_File(*file) for file in recorded[-2:])
        kept = {path for path, _, _ in recorded}
        for path in folder.iterdir():
            if _OWN_FILE.fullmatch(path.name) and path not in kept:
                path.unlink()
        self._save()  # before any shard, so that the folder is known as kotok's

    def add(self, documents: Documents, times: int, read: Input) -> None:
        """`read` is all the input up to the end of these documents."""
        for _ in range(times):
            self._append(documents)
        self._manifest.input = read
        if time.monotonic() >= self._next_save:
            self._save()

    def finish(self) -> None:
        self._save()
        (self._folder / UNFINISHED).replace(self._folder / FINISHED)

    def close(self) -> None:
        while self._files:
            self._files.pop().close()

    def _append(self, documents: Documents) -> None:
        shards, limit = self._manifest.shards, self._manifest.settings.shard_tokens
        ids, ends = documents.ids, np.cumsum(documents.lengths)
        while len(ends):
            if not shards or shards[-1].tokens >= limit:
                self._next_shard()
            shard = shards[-1]
            count = min(len(ends), int(np.searchsorted(ends, limit - shard.tokens)) + 1)
            size = int(ends[count - 1])
            self._files[0].append(ids[:size].tobytes())
            self._files[1].append((ends[:count] + shard.tokens).astype(END_TYPE).tobytes())
            shard.tokens += size
            shard.documents += count
            ids, ends = ids[size:], ends[count:] - size

    def _next_shard(self) -> None:
        self._sync()
        self.close()
        number = len(self._manifest.shards)
        self._files += (_File(shard_path(self._folder, number, kind)) for kind in ("ids", "ends"))
        self._manifest.shards.append(Shard())

    def _sync(self) -> None:
        if self._files:
            shard = self._manifest.shards[-1]
            shard.ids_sha256, shard.ends_sha256 = (file.sync() for file in self._files)

    def _save(self) -> None:
        self._sync()
        try:
            write_atomically(self._folder / UNFINISHED, self._manifest.dump())
        except KotokError as error:  # its advice would not say that the run can go on
            raise (error.__context__ or error) from None
        self._next_save = time.monotonic() + _SAVE_SECONDS
