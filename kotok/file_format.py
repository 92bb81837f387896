"""The tokenizer file, as docs/file-format.md describes it."""

import json
import reprlib
import zlib
from collections.abc import Mapping
from typing import Any, NamedTuple, TypeVar

from kotok import models, normalizers, pre_tokenizers
from kotok.errors import KotokError
from kotok.pre_tokenizers.units import CHUNK_CHARS
from kotok.stage import StageT
from kotok.vocabulary import checked_special_tokens

FORMAT = "kotok"
VERSION = 1

# Choices that decide the ids and have one value in this kotok. Any other value is refused.
_FIXED_FIELDS: dict[str, Any] = {
    "spaces": "fold",
    "chunk_chars": CHUNK_CHARS,
    "byte_fallback": True,
    "user_words": [],
}

T = TypeVar("T")


class Parts(NamedTuple):
    normalizer: normalizers.Normalizer
    pre_tokenizer: pre_tokenizers.PreTokenizer
    model: models.Model
    special_tokens: tuple[str, ...]
    training: dict[str, Any]
    """How the model was learned: a record for people, with no effect on the ids."""


Samples = dict[str, list[int]]


def dump(parts: Parts, samples: Samples) -> bytes:
    document = {
        "format": FORMAT,
        "version": VERSION,
        "normalizer": {"type": parts.normalizer.name, **parts.normalizer.settings()},
        "pre_tokenizer": {"type": parts.pre_tokenizer.name, **parts.pre_tokenizer.settings()},
        **_FIXED_FIELDS,
        "special_tokens": parts.special_tokens,
        "training": parts.training,
        "checksum": _checksum(parts.model),
        "samples": samples,
        "model": {"type": parts.model.name, **parts.model.settings()},
    }
    return (json.dumps(document, ensure_ascii=False, indent=1) + "\n").encode()


def parse(data: bytes) -> tuple[Parts, Samples]:
    """Undo `dump`. Raises ValueError for a damaged file, and KotokError for a foreign one."""
    document = _read_json(data)
    version = _take(document, "version", int)
    if version > VERSION:
        raise _from_newer_kotok(f"it has format version {version}, and this kotok reads {VERSION}")
    if version < 1:
        raise ValueError(f"there is no format version {version}")
    for key, known in _FIXED_FIELDS.items():
        if key not in document:
            raise ValueError(f"{key!r} is missing")
        if (value := document.pop(key)) != known:
            raise _from_newer_kotok(f"this kotok does not support {key}={reprlib.repr(value)}")

    parts = Parts(
        _take_stage(document, "normalizer", normalizers.BY_NAME),
        _take_stage(document, "pre_tokenizer", pre_tokenizers.BY_NAME),
        _take_stage(document, "model", models.BY_NAME),
        checked_special_tokens(_take(document, "special_tokens", list)),
        _take(document, "training", dict),
    )
    if _take(document, "checksum", str) != _checksum(parts.model):
        raise ValueError("its pieces do not match their checksum")
    samples = _take(document, "samples", dict)
    # A field that is ignored could be one that changes the ids.
    if document:
        raise _from_newer_kotok(f"this kotok does not know the fields {reprlib.repr([*document])}")
    return parts, samples


def _checksum(model: models.Model) -> str:
    joined = "\0".join(model.pieces)
    return f"crc32:{zlib.crc32(joined.encode()):08x}"


def _read_json(data: bytes) -> dict[str, Any]:
    if data.startswith(b"version https://git-lfs"):
        raise KotokError("it is a Git LFS pointer, not the file itself; run: git lfs pull")
    try:
        document = json.loads(data)
    except (ValueError, RecursionError) as error:
        raise KotokError(
            f"it is cut short or is not JSON ({error}); "
            "give a whole file that `kotok train` or Tokenizer.save wrote"
        ) from None
    if not isinstance(document, dict) or document.pop("format", None) != FORMAT:
        raise KotokError(
            "it is JSON, but not a kotok tokenizer; "
            "give a file that `kotok train` or Tokenizer.save wrote"
        )
    return document


def _take(fields: dict[str, Any], key: str, kind: type[T]) -> T:
    value = fields.pop(key, None)
    if not isinstance(value, kind):
        raise ValueError(f"{key!r} is missing or of the wrong type")
    return value


def _take_stage(document: dict[str, Any], key: str, stages: Mapping[str, type[StageT]]) -> StageT:
    settings = _take(document, key, dict)
    name = _take(settings, "type", str)
    if name not in stages:
        raise _from_newer_kotok(f"this kotok has no {key} {name!r}")
    try:
        return stages[name].from_settings(settings)
    except TypeError:
        raise _from_newer_kotok(
            f"this kotok has no {key} {name!r} with the settings {reprlib.repr([*settings])}"
        ) from None


def _from_newer_kotok(problem: str) -> KotokError:
    return KotokError(f"{problem}; upgrade kotok to the version that saved it, or a later one")
