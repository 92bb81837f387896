"""Reads the tokenizer files of other libraries. Each tokenizer is run by its own library."""

from pathlib import Path
from typing import NamedTuple

from kotok.errors import KotokError, explain_os_errors

# `kotok.load` asks these modules in this order. Each has `load_if_recognized`, which takes a
# `TokenizerFile` and returns a tokenizer, or None for a file of another format.
FILE_FORMATS = (
    "tiktoken_ranks",
    "kortok",
    "sentencepiece_model",
    "bert_vocabulary",
    "hugging_face",
)

# Far larger than any real tokenizer. The limit keeps a corpus, given by mistake, out of memory.
_MAX_FILE_BYTES = 256 << 20


class TokenizerFile(NamedTuple):
    """The file or folder that `kotok.load` was given."""

    path: Path
    data: bytes
    """The file's content. It is empty for a folder."""
    pattern: str | None
    """The `pattern` argument of `kotok.load`."""


def read_file(path: Path) -> bytes:
    fix = "give the path of a readable tokenizer file"
    with explain_os_errors(f"cannot read {path.name}", fix), open(path, "rb") as file:
        data = file.read(_MAX_FILE_BYTES + 1)
    if len(data) > _MAX_FILE_BYTES:
        raise KotokError("it is too large to be a tokenizer; check the path")
    return data
