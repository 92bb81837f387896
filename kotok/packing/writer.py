"""Appends documents to shards. It saves the manifest regularly, so that a run can resume."""

import contextlib
import hashlib
import os
import re
import time
from collections.abc import Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path

import numpy as np

from kotok._util.atomic_write import replace_file, write_atomically
from kotok.errors import KotokError, explain_os_errors
from kotok.packing.batches import BatchTag
from kotok.packing.checks import verify_checksum
from kotok.packing.encoding import Documents
from kotok.packing.manifest import END_TYPE, FINISHED, UNFINISHED, Manifest, Shard, shard_path

_SAVE_SECONDS = 2.0
_OWN_FILE = re.compile(r"shard-[0-9]{5,}\.(ids|ends)|\.kotok-[0-9a-f]{16}\.tmp")


def write_shards(
    batches: Iterable[tuple[BatchTag, Documents]], folder: Path, manifest: Manifest
) -> None:
    """Write each batch in another thread, while this thread gets the next batch."""
    problem, fix = f"cannot write in {folder}", "free some space and run the same again to resume"
    with explain_os_errors(problem, fix):
        writer = ShardWriter(folder, manifest)
    with contextlib.closing(writer), ThreadPoolExecutor(1) as thread:
        last_write: Future[None] = thread.submit(lambda: None)
        for tag, documents in batches:
            with explain_os_errors(problem, fix):
                last_write.result()
            last_write = thread.submit(writer.add, tag, documents)
        with explain_os_errors(problem, fix):
            last_write.result()
            writer.finish()


class _File:
    """Appends after the first `size` bytes of a file. It drops what a stopped run wrote later."""

    def __init__(self, path: Path, size: int = 0, checksum: str = "") -> None:
        self._hash = verify_checksum(path, size, checksum) if checksum else hashlib.sha256()
        self._file = path.open("ab")
        self._file.truncate(size)

    def append(self, data: memoryview) -> None:
        self._file.write(data)
        self._hash.update(data)

    def sync(self) -> str:
        """Wait until the data is on the disk, and return its checksum."""
        self._file.flush()
        os.fsync(self._file.fileno())
        return self._hash.hexdigest()

    def close(self) -> None:
        with contextlib.suppress(OSError):  # the data in the manifest is already on the disk
            self._file.close()


class ShardWriter:
    """Continues the shards that a manifest lists. Its methods raise OSError if the disk fails."""

    def __init__(self, folder: Path, manifest: Manifest) -> None:
        self._folder, self._manifest = folder, manifest
        recorded = list(manifest.files(folder))
        for file in recorded[:-2]:
            verify_checksum(*file)
        self._files = [_File(*file) for file in recorded[-2:]]
        """The last shard's `.ids` and `.ends` files, or nothing before the first shard."""
        kept = {path for path, _, _ in recorded}
        for path in folder.iterdir():
            if _OWN_FILE.fullmatch(path.name) and path not in kept:
                path.unlink()
        self._save()  # before writing any shard, so that a later run recognizes the folder

    def add(self, tag: BatchTag, documents: Documents) -> None:
        weight, input_so_far = tag
        for _ in range(weight):
            self._append(documents)
        self._manifest.input = input_so_far
        if time.monotonic() >= self._next_save:
            self._save()

    def finish(self) -> None:
        self._save()
        replace_file(self._folder / UNFINISHED, self._folder / FINISHED)

    def close(self) -> None:
        while self._files:
            self._files.pop().close()

    def _append(self, documents: Documents) -> None:
        shards, limit = self._manifest.shards, self._manifest.settings.shard_tokens
        ids, lengths = documents
        ends = np.cumsum(lengths)
        while len(ends):
            if not shards or shards[-1].tokens >= limit:
                self._start_shard()
            shard = shards[-1]
            # The document that reaches the limit is the shard's last.
            count = min(len(ends), int(np.searchsorted(ends, limit - shard.tokens)) + 1)
            size = int(ends[count - 1])
            self._files[0].append(ids[:size].data)
            self._files[1].append((ends[:count] + shard.tokens).astype(END_TYPE).data)
            shard.tokens += size
            shard.documents += count
            ids, ends = ids[size:], ends[count:] - size

    def _start_shard(self) -> None:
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
        except KotokError as error:  # raise the OSError, whose message will say how to resume
            raise (error.__context__ or error) from None
        self._next_save = time.monotonic() + _SAVE_SECONDS
