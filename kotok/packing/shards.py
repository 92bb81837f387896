"""`kotok.Shards` reads a packed folder as documents, or as windows of a fixed length."""

import operator
import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any, SupportsIndex, overload

from kotok._util.arguments import check_flag, check_whole_number, checked_path
from kotok.errors import KotokError, escape_controls
from kotok.packing.checks import damaged_error, fingerprint
from kotok.packing.manifest import FINISHED, Manifest, check_files, find_manifest, read_manifest
from kotok.packing.shard_reader import Array, ShardReader
from kotok.tokenizer import Tokenizer

_MAX_WINDOW_LENGTH = 1_000_000_000

_Pair = tuple[Array, Array]


class Shards:
    """A folder that `kotok.pack` wrote, as a sequence of documents.

    Each document is a new int64 NumPy array, and a slice gives a list of them. The files are read
    through memory maps, so they may be larger than memory. A pickle holds the folder's path and
    manifest, but no ids.

    Args:
        folder: A folder in which packing has finished.
        tokenizer: If given, kotok checks that this tokenizer packed the folder.
        verify: Whether to read all files once and check their checksums. If False, only their
            sizes are checked.

    Raises:
        KotokError: If the folder is not finished, if a file is missing or damaged, or if another
            tokenizer packed the folder.

    Example:
        >>> tok = kotok.load("mecab+bpe-32k")
        >>> _ = kotok.pack(["비가 온다", "눈이 온다"], tok, "packed")
        >>> shards = kotok.Shards("packed", tokenizer=tok)
        >>> [tok.decode(document) for document in shards]
        ['비가 온다', '눈이 온다']
    """

    def __init__(
        self,
        folder: str | os.PathLike[str],
        *,
        tokenizer: Tokenizer | None = None,
        verify: bool = True,
    ) -> None:
        check_flag("verify", verify)
        path = checked_path("the folder", folder)
        manifest_path = find_manifest(path)
        if manifest_path is None:
            raise KotokError(f"{path} has no {FINISHED} from kotok; give a packed folder")
        if manifest_path.name != FINISHED:
            raise KotokError(f"{path} is not finished; run the same `kotok pack` again to resume")
        manifest = read_manifest(manifest_path)
        settings = manifest.settings
        if tokenizer is not None and fingerprint(tokenizer) != settings.tokenizer_sha256:
            raise KotokError(
                f"{path} was packed with another tokenizer ({settings.tokenizer}); "
                "load that tokenizer, or pack again"
            )
        if tokenizer is not None and tokenizer.vocab_size != settings.vocab_size:
            raise damaged_error(manifest_path, "has a vocab_size that is not its tokenizer's")
        check_files(manifest, path, checksums=verify)
        self._reader = ShardReader(path.absolute(), manifest)

    @property
    def tokens(self) -> int:
        """The number of ids in all documents, including `bos` and `eos`.

        Example:
            >>> tok = kotok.load("mecab+bpe-32k")
            >>> kotok.pack(["비가 온다"], tok, "packed", eos="[EOS]").tokens
            4
        """
        return self._reader.token_starts[-1]

    @property
    def vocab_size(self) -> int:
        """The vocabulary size of the tokenizer that packed the folder.

        Example:
            >>> kotok.pack(["비가 온다"], kotok.load("mecab+bpe-8k"), "packed").vocab_size
            8000
        """
        return self._reader.manifest.settings.vocab_size

    def windows(self, length: int, *, stride: int | None = None) -> "Windows":
        """Return windows of a fixed length, to train a model that predicts the next token.

        The windows run across documents and shards. Ids at the end that do not fill a window are
        left out.

        Args:
            length: The number of ids in a window.
            stride: How many ids after one window's start the next one starts. The default is
                `length`, so that the windows do not overlap.

        Returns:
            A dataset of `(input, target)` pairs, which PyTorch's `DataLoader` accepts.

        Raises:
            KotokError: If the folder has no more than `length` ids, or an argument is below 1.

        Example:
            >>> tok = kotok.load("mecab+bpe-32k")
            >>> shards = kotok.pack(["비가 온다", "눈이 온다"], tok, "packed", eos="[EOS]")
            >>> [tok.decode(inputs) for inputs, targets in shards.windows(4, stride=2)]
            ['비가 온다', '온다 눈이']
        """
        return Windows(self, length, length if stride is None else stride)

    def __len__(self) -> int:
        return self._reader.document_starts[-1]

    @overload
    def __getitem__(self, index: SupportsIndex) -> Array: ...
    @overload
    def __getitem__(self, index: slice) -> list[Array]: ...
    def __getitem__(self, index: SupportsIndex | slice) -> Array | list[Array]:
        if isinstance(index, slice):
            return [self[number] for number in range(len(self))[index]]
        return self._reader.document(_checked_index(index, len(self), "documents"))

    def __iter__(self) -> Iterator[Array]:
        return (self[index] for index in range(len(self)))

    def __repr__(self) -> str:
        name = escape_controls(self._reader.folder.name)
        return f"<kotok.Shards {name}: {len(self):,} documents, {self.tokens:,} ids>"

    def __reduce__(self) -> tuple[Any, ...]:
        return _reopen, (self._reader.folder, self._reader.manifest)


class Windows:
    """A map-style dataset of `(input, target)` arrays. Get one from `Shards.windows`.

    The target is the input shifted by one id. The models of transformers shift their labels
    themselves, so give them the input as `labels`, and not the target.

    Example:
        >>> tok = kotok.load("mecab+bpe-32k")
        >>> inputs, targets = kotok.pack(["비가 온다"], tok, "packed").windows(2)[0]
        >>> tok.decode(inputs), tok.decode(targets)
        ('비가', '가 온다')
    """

    def __init__(self, shards: Shards, length: int, stride: int) -> None:
        length = check_whole_number("length", length, 1, _MAX_WINDOW_LENGTH)
        stride = check_whole_number("stride", stride, 1, _MAX_WINDOW_LENGTH)
        if shards.tokens <= length:
            raise KotokError(
                f"a window of {length:,} needs {length + 1:,} ids, and there are "
                f"{shards.tokens:,}; pack more text, or give a shorter length"
            )
        self._shards, self._length, self._stride = shards, length, stride

    def __len__(self) -> int:
        return (self._shards.tokens - self._length - 1) // self._stride + 1

    @overload
    def __getitem__(self, index: SupportsIndex) -> _Pair: ...
    @overload
    def __getitem__(self, index: slice) -> list[_Pair]: ...
    def __getitem__(self, index: SupportsIndex | slice) -> _Pair | list[_Pair]:
        if isinstance(index, slice):
            return [self[number] for number in range(len(self))[index]]
        start = self._start(index)
        ids = self._shards._reader.ids(start, start + self._length + 1)  # noqa: SLF001
        return ids[:-1], ids[1:].copy()  # a copy, so that masking the target keeps the input

    def documents(self, index: SupportsIndex) -> Array:
        """Find which document each id of a window is from, to mask attention between documents.

        Args:
            index: The index of the window.

        Returns:
            For each id of the window's input, the index of its document.

        Raises:
            IndexError: If there is no such window.

        Example:
            >>> tok = kotok.load("mecab+bpe-32k")
            >>> windows = kotok.pack(["비가 온다", "눈이 온다"], tok, "packed").windows(4)
            >>> windows.documents(0).tolist()
            [0, 0, 0, 1]
        """
        start = self._start(index)
        return self._shards._reader.document_numbers(start, start + self._length)  # noqa: SLF001

    def __repr__(self) -> str:
        return f"<{len(self):,} windows of {self._length:,} ids over {self._shards!r}>"

    def _start(self, index: SupportsIndex) -> int:
        return _checked_index(index, len(self), "windows") * self._stride


def _checked_index(index: SupportsIndex, count: int, what: str) -> int:
    """Raise IndexError as a list does. Python's and PyTorch's loops find the end that way."""
    number = operator.index(index)
    if not -count <= number < count:
        raise IndexError(f"index {number} is out of range: there are {count:,} {what}")
    return number % count


def _reopen(folder: Path, manifest: Manifest) -> Shards:
    """Pickles name this function, so keep its name and parameters."""
    shards = Shards(folder, verify=False)
    if shards._reader.manifest != manifest:  # noqa: SLF001
        raise KotokError(f"{folder} was packed again after it was opened; open the new shards")
    return shards
