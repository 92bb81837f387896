"""Detects a missing or damaged file, and a tokenizer other than the one that packed the shards."""

import contextlib
import hashlib
import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from kotok._util.store import digest
from kotok.errors import KotokError, explain_os_errors
from kotok.foreign.hugging_face import HuggingFaceCodec
from kotok.own_tokenizer import OwnTokenizer, to_bytes
from kotok.tokenizer import Tokenizer, codec_of

_BLOCK_BYTES = 1 << 20
_HUGGING_FACE_STAGES = ("added_tokens", "normalizer", "pre_tokenizer", "model")


def damaged_error(path: Path, problem: str) -> KotokError:
    return KotokError(
        f"{path} {problem}; copy it again from its source, or delete the folder and pack again"
    )


@contextlib.contextmanager
def explain_read_errors(path: Path) -> Iterator[None]:
    with explain_os_errors(f"cannot read {path}", "check its permissions and its disk"):
        try:
            yield
        except FileNotFoundError:
            raise damaged_error(path, "is missing") from None


def verify_checksum(path: Path, size: int, checksum: str) -> "hashlib._Hash":
    """Check the first `size` bytes. Return their hash object, which can take more bytes."""
    sha256 = hashlib.sha256()
    with explain_read_errors(path), path.open("rb") as file:
        while block := file.read(min(size, _BLOCK_BYTES)):
            sha256.update(block)
            size -= len(block)
    if sha256.hexdigest() != checksum:
        raise damaged_error(path, "does not match its checksum")
    return sha256


def fingerprint(tokenizer: Tokenizer) -> str:
    """Return a hash of everything that decides the ids. It ignores the file's name and place."""
    if not isinstance(tokenizer, Tokenizer):
        raise KotokError(
            f"the tokenizer is a {type(tokenizer).__name__}; give what kotok.load returns"
        )
    if isinstance(tokenizer, OwnTokenizer):
        saved = json.loads(to_bytes(tokenizer))
        return digest({key: saved[key] for key in saved if key not in ("training", "samples")})
    codec = codec_of(tokenizer)
    if isinstance(codec, HuggingFaceCodec):
        saved = json.loads(codec.backend.to_str())
        return digest([saved[key] for key in _HUGGING_FACE_STAGES])
    arguments: Any = tokenizer.__reduce__()[1]
    definition, _name, *options = arguments
    return digest(ascii([definition, *options]))
