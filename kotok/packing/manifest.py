"""The manifest, which lists what a packed folder holds. docs/packing.md describes the format."""

import contextlib
import hashlib
import json
import re
from collections.abc import Iterator
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, TypeVar

from kotok.errors import KotokError
from kotok.packing.checks import damaged_error, explain_read_errors, verify_checksum

FORMAT = "kotok-shards"
VERSION = 1
FINISHED, UNFINISHED = "manifest.json", "unfinished.json"

ID_TYPES = {"uint16": "<u2", "uint32": "<u4"}
END_TYPE = "<u8"
_ID_BYTES = {"uint16": 2, "uint32": 4}
_END_BYTES = 8
_SHA256 = re.compile("[0-9a-f]{64}")
_START = f'{{"format":"{FORMAT}"'.encode()

T = TypeVar("T")


@dataclass(frozen=True)
class Settings:
    """Everything apart from the texts that decides the bytes of the shards."""

    tokenizer: str = field(compare=False)
    """The tokenizer's name. It is only for messages."""
    tokenizer_sha256: str
    vocab_size: int
    dtype: str
    bos_id: int | None
    eos_id: int | None
    shard_tokens: int


@dataclass
class Shard:
    """The sizes and the checksums of one shard's two files."""

    tokens: int = 0
    documents: int = 0
    ids_sha256: str = ""
    ends_sha256: str = ""


@dataclass
class Input:
    """The part of the corpus that the shards hold: how many texts, and their hash."""

    texts: int = 0
    sha256: str = hashlib.sha256().hexdigest()


@dataclass
class Manifest:
    """The content of `manifest.json`, or of `unfinished.json` while packing is not done."""

    settings: Settings
    input: Input = field(default_factory=Input)
    shards: list[Shard] = field(default_factory=list)

    @property
    def tokens(self) -> int:
        return sum(shard.tokens for shard in self.shards)

    @property
    def documents(self) -> int:
        return sum(shard.documents for shard in self.shards)

    def dump(self) -> bytes:
        head = {"format": FORMAT, "version": VERSION}
        counts = {"tokens": self.tokens, "documents": self.documents}
        return (json.dumps(head | counts | asdict(self), indent=1) + "\n").encode()

    def files(self, folder: Path) -> Iterator[tuple[Path, int, str]]:
        """Yield each file's path, size in bytes and checksum."""
        id_bytes = _ID_BYTES[self.settings.dtype]
        for number, shard in enumerate(self.shards):
            yield shard_path(folder, number, "ids"), shard.tokens * id_bytes, shard.ids_sha256
            ends = shard_path(folder, number, "ends")
            yield ends, shard.documents * _END_BYTES, shard.ends_sha256


def dtype_for(vocab_size: int) -> str:
    return "uint16" if vocab_size <= 1 << 16 else "uint32"


def shard_path(folder: Path, number: int, kind: str) -> Path:
    return folder / f"shard-{number:05}.{kind}"


def find_manifest(folder: Path) -> Path | None:
    """Return the folder's manifest, finished or not. Another program's manifest.json is skipped."""
    no_such_file = (FileNotFoundError, NotADirectoryError, IsADirectoryError)
    for path in (folder / FINISHED, folder / UNFINISHED):
        with explain_read_errors(path), contextlib.suppress(*no_such_file), path.open("rb") as file:
            if b"".join(file.read(100).split()).startswith(_START):
                return path
    return None


def read_manifest(path: Path) -> Manifest:
    with explain_read_errors(path):
        data = path.read_bytes()
    with contextlib.suppress(ValueError, KeyError, TypeError, RecursionError):
        document = json.loads(data)
        if document["version"] > VERSION:
            raise KotokError(
                f"{path} has format version {document['version']}, and this kotok reads "
                f"{VERSION}; upgrade kotok"
            )
        manifest = Manifest(
            _parse_record(Settings, document["settings"]),
            _parse_record(Input, document["input"]),
            [_parse_record(Shard, shard) for shard in document["shards"]],
        )
        counts = (document["tokens"], document["documents"])
        is_whole = counts == (manifest.tokens, manifest.documents)
        is_whole &= bool(manifest.shards) or path.name == UNFINISHED
        is_version = type(document["version"]) is int and document["version"] >= 1
        if is_version and is_whole and _is_possible(manifest):
            return manifest
    raise damaged_error(path, "was edited or cut short")


def check_files(manifest: Manifest, folder: Path, *, checksums: bool) -> None:
    """Raise if a file is missing or has the wrong size, or with `checksums` the wrong content."""
    for path, size, checksum in manifest.files(folder):
        with explain_read_errors(path):
            actual_size = path.stat().st_size
        if actual_size != size:
            raise damaged_error(path, f"has {actual_size:,} bytes, not {size:,}")
        if checksums:
            verify_checksum(path, size, checksum)


def _is_possible(manifest: Manifest) -> bool:
    """Return whether `kotok.pack` could have written these values."""
    settings, shards, texts = manifest.settings, manifest.shards, manifest.input.texts
    special_ids = {settings.bos_id, settings.eos_id}
    hashes = [settings.tokenizer_sha256, manifest.input.sha256]
    hashes += [sha256 for shard in shards for sha256 in (shard.ids_sha256, shard.ends_sha256)]
    return (
        0 < settings.vocab_size <= 1 << 32
        and settings.dtype == dtype_for(settings.vocab_size)
        and all(0 <= number < settings.vocab_size for number in special_ids if number is not None)
        and settings.shard_tokens > 0
        and all(shard.tokens >= 0 and shard.documents > 0 for shard in shards)
        and (0 < texts <= manifest.documents if shards else texts == 0)  # a weight repeats a text
        and all(map(_SHA256.fullmatch, hashes))
    )


def _parse_record(record_class: type[T], values: Any) -> T:
    """Make a dataclass from JSON. Raise KeyError or TypeError if a field is missing or wrong."""
    for name, field_type in record_class.__annotations__.items():
        if not isinstance(values[name], field_type) or isinstance(values[name], bool):
            raise TypeError
    return record_class(**values)
