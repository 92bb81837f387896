"""Checksums: of shards, and of the tokenizer that made them."""

import hashlib
import json
from pathlib import Path
from typing import Any

from kotok._util.store import digest
from kotok.errors import KotokError
from kotok.foreign.hugging_face import HuggingFaceCodec
from kotok.own_tokenizer import OwnTokenizer, to_bytes
from kotok.packing.manifest import Manifest, damaged, unreadable
from kotok.tokenizer import Tokenizer, codec_of

_BLOCK_BYTES = 1 << 20
_HUGGING_FACE_STAGES = ("added_tokens", "normalizer", "pre_tokenizer", "model")


def check_files(manifest: Manifest, folder: Path, *, contents: bool) -> None:
    for path, size, checksum in manifest.files(folder):
        try:
            found = path.stat().st_size
        except OSError as error:
            raise unreadable(path, error) from None
        if found != size:
            raise damaged(path, f"has {found:,} bytes, not {size:,}")
        if contents:
            verified_start(path, size, checksum)


def verified_start(path: Path, size: int, checksum: str) -> "hashlib._Hash":
    """Check the first `size` bytes, and return their hash, to which more can be added."""
    hashed = hashlib.sha256()
    try:
        with path.open("rb") as file:
            while block := file.read(min(size, _BLOCK_BYTES)):
                hashed.update(block)
                size -= len(block)
    except OSError as error:
        raise unreadable(path, error) from None
    if hashed.hexdigest() != checksum:
        raise damaged(path, "does not match its checksum")
    return hashed


def fingerprint(tokenizer: Tokenizer) -> str:
    """Return a hash of what decides the ids. A file's name and place do not."""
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
