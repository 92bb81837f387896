"""What a packed folder says of itself, as docs/packing.md describes it."""

import hashlib
import json
from collections.abc import Iterator
from dataclasses import asdict, dataclass, field, fields
from pathlib import Path
from typing import Any, TypeVar

from kotok.errors import KotokError, describe

FORMAT = "kotok-shards"
VERSION = 1
FINISHED, UNFINISHED = "manifest.json", "unfinished.json"

ID_TYPES = {"uint16": "<u2", "uint32": "<u4"}
END_TYPE = "<u8"
_ID_BYTES = {"uint16": 2, "uint32": 4}
_END_BYTES = 8
_START = f'{{"format":"{FORMAT}"'.encode()

T = TypeVar("T")


@dataclass(frozen=True)
class Settings:
    """All that decides the bytes, besides the texts."""

    tokenizer: str = field(compare=False)
    """Its name, for people."""
    tokenizer_sha256: str
    vocab_size: int
    dtype: str
    bos_id: int | None
    eos_id: int | None
    shard_tokens: int


@dataclass
class Shard:
    tokens: int = 0
    documents: int = 0
    ids_sha256: str = ""
    ends_sha256: str = ""


@dataclass
class Input:
    """The part of the corpus that the shards hold."""

    texts: int = 0
    sha256: str = hashlib.sha256().hexdigest()


@dataclass
class Manifest:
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
        """Yield each file with its size and its checksum."""
        id_bytes = _ID_BYTES[self.settings.dtype]
        for number, shard in enumerate(self.shards):
            yield shard_path(folder, number, "ids"), shard.tokens * id_bytes, shard.ids_sha256
            ends = shard_path(folder, number, "ends")
            yield ends, shard.documents * _END_BYTES, shard.ends_sha256


def shard_path(folder: Path, number: int, kind: str) -> Path:
    return folder / f"shard-{number:05}.{kind}"


def is_manifest(path: Path) -> bool:
    """Other programs write a manifest.json too."""
    try:
        with path.open("rb") as file:
            return b"".join(file.read(100).split()).startswith(_START)
    except (FileNotFoundError, NotADirectoryError, IsADirectoryError):
        return False
    except OSError as error:
        raise unreadable(path, error) from None


def read_manifest(path: Path) -> Manifest:
    try:
        document = json.loads(path.read_bytes())
        if document["version"] > VERSION:
            raise KotokError(
                f"{path} has format version {document['version']}, and this kotok reads "
                f"{VERSION}; upgrade kotok"
            )
        manifest = Manifest(
            _record(Settings, document["settings"]),
            _record(Input, document["input"]),
            [_record(Shard, shard) for shard in document["shards"]],
        )
        counts = (document["tokens"], document["documents"])
        if manifest.settings.dtype in ID_TYPES and counts == (manifest.tokens, manifest.documents):
            return manifest
    except (ValueError, KeyError, TypeError, RecursionError):
        pass
    except OSError as error:
        raise unreadable(path, error) from None
    raise damaged(path, "was edited or cut short")


def damaged(path: Path, problem: str) -> KotokError:
    return KotokError(
        f"{path} {problem}; copy it again from its source, or delete the folder and pack again"
    )


def unreadable(path: Path, error: OSError) -> KotokError:
    if isinstance(error, FileNotFoundError):
        return damaged(path, "is missing")
    return KotokError(f"cannot read {path}: {describe(error)}; check its permissions and its disk")


def _record(kind: type[T], values: Any) -> T:
    record: Any = kind(**values)
    if not all(isinstance(values[one.name], one.type) for one in fields(record)):  # type: ignore[arg-type]
        raise TypeError
    return record  # type: ignore[no-any-return]
