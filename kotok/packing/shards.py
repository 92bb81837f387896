"""What users read a packed folder with: by documents, or by windows of one length."""

import operator
import os
import reprlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any, SupportsIndex

from kotok._util.arguments import check_flag, check_whole_number
from kotok.errors import KotokError
from kotok.packing import manifest as manifests
from kotok.packing.checks import check_files, fingerprint
from kotok.packing.manifest import FINISHED, UNFINISHED, Manifest
from kotok.packing.shard_reader import Array, ShardReader
from kotok.tokenizer import Tokenizer

_MAX_WINDOW_LENGTH = 1_000_000_000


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
        self._reader = ShardReader(path.absolute(), manifest)

    @property
    def tokens(self) -> int:
        """How many ids there are, `bos` and `eos` included."""
        return self._reader.token_starts[-1]

    @property
    def vocab_size(self) -> int:
        return self._reader.manifest.settings.vocab_size

    def windows(self, length: int, *, stride: int | None = None) -> "Windows":
        """Return a dataset of inputs and targets. One starts every `stride` ids, or `length`."""
        return Windows(self, length, length if stride is None else stride)

    def __len__(self) -> int:
        return self._reader.document_starts[-1]

    def __getitem__(self, index: SupportsIndex) -> Array:
        return self._reader.document(checked_index(index, len(self), "documents"))

    def __iter__(self) -> Iterator[Array]:
        return map(self.__getitem__, range(len(self)))

    def __repr__(self) -> str:
        name = self._reader.folder.name
        return f"<kotok.Shards {name}: {len(self):,} documents, {self.tokens:,} ids>"

    def __reduce__(self) -> tuple[Any, ...]:
        return _reopen, (self._reader.folder, self._reader.manifest)


class Windows:
    """A map-style dataset of `(input, target)`, where the target is one id further on."""

    def __init__(self, shards: Shards, length: int, stride: int) -> None:
        check_whole_number("length", length, 1, _MAX_WINDOW_LENGTH)
        check_whole_number("stride", stride, 1, _MAX_WINDOW_LENGTH)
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
        ids = self._shards._reader.ids(start, start + self._length + 1)  # noqa: SLF001
        return ids[:-1], ids[1:].copy()  # or masking a target would change its input

    def documents(self, index: SupportsIndex) -> Array:
        """Return the number of the document of each id in this window's input."""
        start = self._start(index)
        return self._shards._reader.document_numbers(start, start + self._length)  # noqa: SLF001

    def __repr__(self) -> str:
        return f"<{len(self):,} windows of {self._length:,} ids over {self._shards!r}>"

    def _start(self, index: SupportsIndex) -> int:
        return checked_index(index, len(self), "windows") * self._stride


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


def _reopen(folder: Path, manifest: Manifest) -> Shards:
    shards = Shards(folder, verify=False)
    if shards._reader.manifest != manifest:  # noqa: SLF001
        raise KotokError(f"{folder} was packed anew after it was opened; open it again")
    return shards
