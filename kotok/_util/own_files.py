"""Recognizes the files that kotok writes, so that a corpus folder may hold them."""

import os
import re
from pathlib import Path

_TEXT_SUFFIXES = (".txt", ".csv", ".tsv", ".jsonl")
# A tokenizer, a manifest, or the results of a comparison. Saved counts are a corpus.
_OWN_JSON = re.compile(rb'\{\s*"format": "kotok(-shards|-comparison)?",\s*"version": ')
# An export to one file may have any name, so it is known by how its format starts.
_EXPORTS = (
    rb"GGUF[\x02\x03]\0\0\0",
    rb"\n.{1,2}\n.+\x15\0\0\0\0\x18[\x02\x03]",  # SentencePiece: a special token with a score of 0
    rb"([A-Za-z0-9+/]{2}== [0-9]+\r?\n){4}",  # tiktoken: the ranks of single bytes
    rb'\{\s*"normalization": ("NFC"|null),\s*"prefix": " ?",\s*"pattern": ',  # and its settings
)
_KNOWN_START = re.compile(b"|".join([_OWN_JSON.pattern, *_EXPORTS]), re.DOTALL)
_STORED_WORK, _ZLIB_START = re.compile("[0-9a-f]{64}"), b"\x78\x01"

# These files have no mark of their own. Each is known by its name, and by a file beside it.
_BY_NEIGHBOUR = {
    r"shard-[0-9]+\.(ids|ends)": ("manifest.json", "unfinished.json"),
    r"results\.(csv|md)|report\.html": ("results.json",),
    r".+\.svg": ("../results.json",),
}
_BY_SETTINGS = {
    r"(tokenizer|tokenizer_config|special_tokens_map|added_tokens|kotok_backend)\.json"
    r"|chat_template\.jinja|tokenization_kotok\.py": "tokenizer_config.json",
    r"vocab\.json|merges\.txt|kotok_settings\.json": "kotok_settings.json",
}


def is_own_file(path: Path) -> bool:
    """Whether this is a tokenizer, or part of a checkpoint, shards, a report or an export."""
    name = path.name
    if _STORED_WORK.fullmatch(name) and _start_of(path).startswith(_ZLIB_START):
        return True
    for pattern, neighbours in _BY_NEIGHBOUR.items():
        if re.fullmatch(pattern, name):
            return any(_OWN_JSON.match(_start_of(path.parent / file)) for file in neighbours)
    for pattern, settings in _BY_SETTINGS.items():
        if re.fullmatch(pattern, name) and os.path.isfile(path.with_name(settings)):
            return True
    # Opening every text file twice would slow a folder of many small files.
    return not name.endswith(_TEXT_SUFFIXES) and bool(_KNOWN_START.match(_start_of(path)))


def _start_of(path: Path) -> bytes:
    if not os.path.isfile(path):  # reading a pipe would take its text away
        return b""
    try:
        with path.open("rb") as file:
            return file.read(256)
    except OSError:  # the reader reports this
        return b""
