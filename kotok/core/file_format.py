"""Writes and reads the tokenizer file, as docs/file-format.md describes it."""

import contextlib
import json
import os
import reprlib
import struct
import zlib
from collections.abc import Mapping
from pathlib import Path
from types import MappingProxyType
from typing import Any, NamedTuple, TypeVar

from kotok import models, normalizers, pre_tokenizers
from kotok.analyzers.loose_jamo import PLAIN_RULES
from kotok.errors import KotokError
from kotok.normalizers.chain import Chain
from kotok.pre_tokenizers.characters import Standalone
from kotok.pre_tokenizers.compounds import JOINS_COMPOUNDS
from kotok.stages.base import StageT, describe
from kotok.stages.layout import (
    SPACE_MARKS,
    Layout,
    checked_special_tokens,
    first_piece_id,
    leading_special_tokens,
)
from kotok.text.chunks import CHUNK_CHARS
from kotok.user_words.entries import TAGS, UserWords, as_saved

FORMAT = "kotok"
VERSION = 2
START_BYTES = 64
"""How much of a file `starts_like_ours` needs."""
PIECE_COUNTS = "piece_counts"
EXPORTED_FILE = "kotok_tokenizer.json"
"""The name of the tokenizer file in an exported folder that needs kotok to run."""

_WRITERS = "kotok, sentencepiece, tokenizers or tiktoken"

T = TypeVar("T")


class Parts(NamedTuple):
    """All that a trained tokenizer consists of."""

    normalizer: Chain
    pre_tokenizer: pre_tokenizers.PreTokenizer
    model: models.Model
    layout: Layout
    training: dict[str, Any]
    """How the model was learned: a record for people, and the piece counts for `standalone`."""
    user_words: UserWords = MappingProxyType({})
    compounds_from: int | None = None
    """The position of the first piece that may join nouns. None if no piece may."""


Samples = dict[str, list[int]]
"""Some texts with their ids. Loading encodes them again, to check that the ids are the same."""


def dump(parts: Parts, samples: Samples) -> bytes:
    layout = parts.layout
    chain = [describe(stage) for stage in parts.normalizer.stages]
    document = {
        "format": FORMAT,
        "version": _lowest_version(parts),
        "normalizer": chain if len(chain) > 1 else chain[0],
        "pre_tokenizer": describe(parts.pre_tokenizer),
        "chunk_chars": CHUNK_CHARS,
        "user_words": as_saved(parts.user_words),
        "spaces": layout.spaces,
        "byte_fallback": layout.byte_fallback,
        "unknown_token": layout.unknown_token,
        "special_tokens": layout.special_tokens,
        "added_special_ids": layout.added_special_ids,
        "compounds_from": parts.compounds_from,
        "training": parts.training,
        "checksum": _checksum(parts),
        "samples": samples,
        "model": describe(parts.model),
    }
    if layout.byte_fallback:
        del document["unknown_token"]
    if not layout.added_special_ids:
        del document["added_special_ids"]
    if parts.compounds_from is None:
        del document["compounds_from"]
    return (json.dumps(document, ensure_ascii=False, indent=1) + "\n").encode()


def _lowest_version(parts: Parts) -> int:
    """Return the first version that can hold `parts`, so that older kotok reads all that it can."""
    stage = parts.pre_tokenizer
    if parts.compounds_from is not None:
        return 2
    if isinstance(stage, pre_tokenizers.Mecab) and stage.rules != PLAIN_RULES:
        return 2
    return 2 if parts.layout.added_special_ids else 1


def parse(data: bytes) -> tuple[Parts, Samples]:
    """Undo `dump`. Raises ValueError for a damaged file, and KotokError for an unsupported one."""
    document = _read_json(data)
    version = _take(document, "version", int)
    if version > VERSION:
        raise _upgrade_error(f"it has format version {version}, and this kotok reads {VERSION}")
    if version < 1:
        raise ValueError(f"there is no format version {version}")
    if "chunk_chars" not in document:
        raise ValueError("'chunk_chars' is missing")
    if (size := document.pop("chunk_chars")) != CHUNK_CHARS:  # another size would change the ids
        raise _upgrade_error(f"this kotok does not support chunk_chars={reprlib.repr(size)}")

    chain = document.pop("normalizer", None)
    if not (chain and isinstance(chain, list)):
        chain = [chain]
    known_pre_tokenizers = pre_tokenizers.BY_NAME | {Standalone.name: Standalone}
    parts = Parts(
        Chain([_rebuild(stage, "normalizer", normalizers.BY_NAME) for stage in chain]),
        _rebuild(document.pop("pre_tokenizer", None), "pre_tokenizer", known_pre_tokenizers),
        _rebuild(document.pop("model", None), "model", models.BY_NAME),
        _take_layout(document),
        _take(document, "training", dict),
        _take_user_words(document),
        document.pop("compounds_from", None),
    )
    if isinstance(parts.pre_tokenizer, pre_tokenizers.Gpt) != (parts.layout.spaces == "pattern"):
        raise ValueError("its value of 'spaces' does not fit its pre-tokenizer")
    _check_piece_counts(parts)
    _check_compounds(parts)
    _check_added_special_ids(parts)
    if _take(document, "checksum", str) != _checksum(parts):
        raise ValueError("its pieces, words or numbers do not match their checksum")
    samples = _take(document, "samples", dict)
    # An unknown field might change the ids, so it cannot be ignored.
    if document:
        raise _upgrade_error(f"this kotok does not know the fields {reprlib.repr([*document])}")
    return parts, samples


def starts_like_ours(data: bytes) -> bool:
    """Whether `data` starts like a file that `dump` wrote. This does not parse it."""
    return f'"format": "{FORMAT}"'.encode() in data[:START_BYTES]


def is_tokenizer_file(path: Path) -> bool:
    """Whether `path` is a readable file that starts like one that `dump` wrote."""
    if not os.path.isfile(path):
        return False
    with contextlib.suppress(OSError), path.open("rb") as file:
        return starts_like_ours(file.read(START_BYTES))
    return False


def _checksum(parts: Parts) -> str:
    texts = "\0".join([*parts.model.pieces, *as_saved(parts.user_words)])
    scores = parts.model.scores if isinstance(parts.model, models.Unigram) else ()
    numbers = (*scores, *parts.training.get(PIECE_COUNTS, ()), *parts.layout.added_special_ids)
    if parts.compounds_from is not None:
        numbers += (parts.compounds_from,)
    data = texts.encode() + struct.pack(f"<{len(numbers)}d", *numbers)
    return f"crc32:{zlib.crc32(data):08x}"


def _check_piece_counts(parts: Parts) -> None:
    if PIECE_COUNTS not in parts.training:
        return
    counts = parts.training[PIECE_COUNTS]
    if not (
        isinstance(counts, list)
        and len(counts) == len(parts.model.pieces)
        and set(map(type, counts)) <= {int}
        and 0 <= min(counts, default=0) <= max(counts, default=0) < 1 << 128
    ):
        raise ValueError("each piece needs one count")


def _check_added_special_ids(parts: Parts) -> None:
    layout = parts.layout
    ids = list(layout.added_special_ids)
    allowed = range(first_piece_id(layout), layout.fixed_ids + len(parts.model.pieces))
    if ids != sorted(set(ids)) or not all(token_id in allowed for token_id in ids):
        raise ValueError("the ids of its added special tokens are out of order or out of range")


def _check_compounds(parts: Parts) -> None:
    if (first := parts.compounds_from) is None:
        return
    is_position = type(first) is int and 0 <= first <= len(parts.model.pieces)
    if not (is_position and type(parts.pre_tokenizer) in JOINS_COMPOUNDS):
        raise ValueError("its value of 'compounds_from' does not fit its pieces or pre-tokenizer")


def _read_json(data: bytes) -> dict[str, Any]:
    if data.startswith(b"version https://git-lfs"):
        raise KotokError("it is a Git LFS pointer, not the file itself; run: git lfs pull")
    try:
        document = json.loads(data)
    except (ValueError, RecursionError) as error:
        raise KotokError(
            f"it is cut short or is not JSON ({error}); give a whole file that {_WRITERS} wrote"
        ) from None
    if not isinstance(document, dict) or document.pop("format", None) != FORMAT:
        raise KotokError(
            f"it is JSON, but not a kotok tokenizer; give a file that {_WRITERS} wrote"
        )
    return document


def _take(fields: dict[str, Any], key: str, kind: type[T]) -> T:
    """Remove a field and return its value, so that only unknown fields are left at the end."""
    value = fields.pop(key, None)
    if not isinstance(value, kind):
        raise ValueError(f"{key!r} is missing or of the wrong type")
    return value


def _take_layout(document: dict[str, Any]) -> Layout:
    spaces = _take(document, "spaces", str)
    if spaces not in SPACE_MARKS:
        raise _upgrade_error(f"this kotok does not support spaces={reprlib.repr(spaces)}")
    tokens = checked_special_tokens(_take(document, "special_tokens", list), spaces)
    ids = _take(document, "added_special_ids", list) if "added_special_ids" in document else []
    if len(ids) > len(tokens) or set(map(type, ids)) - {int}:
        raise ValueError("'added_special_ids' is not a list of the ids of its last special tokens")
    unknown = None
    if not _take(document, "byte_fallback", bool):
        unknown = _take(document, "unknown_token", str)
    layout = Layout(tokens, spaces, unknown, tuple(ids))
    if unknown is not None and unknown not in leading_special_tokens(layout):
        raise ValueError("its unknown token is not a special token")
    return layout


def _take_user_words(document: dict[str, Any]) -> UserWords:
    entries = _take(document, "user_words", list)
    if not all(isinstance(entry, str) and "\t" in entry for entry in entries):
        raise ValueError("a user word is not WORD<TAB>TAG")
    words = dict(entry.split("\t", 1) for entry in entries)
    if unknown := set(words.values()) - set(TAGS):
        raise _upgrade_error(f"this kotok has no tag {reprlib.repr(min(unknown))}")
    if not all(word and word == " ".join(word.split()) for word in words):
        raise ValueError("a user word is empty or has stray white space")
    return words


def _rebuild(settings: object, key: str, stages: Mapping[str, type[StageT]]) -> StageT:
    if not isinstance(settings, dict):
        raise ValueError(f"{key!r} is missing or of the wrong type")
    name = _take(settings, "type", str)
    if name not in stages:
        raise KotokError(
            f"this kotok has no {key} {name!r}; upgrade kotok, or if that stage is your own, "
            "import the code that calls kotok.register on it first"
        )
    try:
        return stages[name].from_settings(settings)
    except TypeError:
        raise _upgrade_error(
            f"this kotok has no {key} {name!r} with the settings {reprlib.repr([*settings])}"
        ) from None


def _upgrade_error(problem: str) -> KotokError:
    return KotokError(f"{problem}; upgrade kotok to the version that saved it, or a later one")
