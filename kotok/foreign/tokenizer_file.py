"""The file or folder that `kotok.load` was given."""

from pathlib import Path
from typing import NamedTuple

from kotok.errors import KotokError, describe

# Hundreds of times a real tokenizer. It stops a corpus, given by mistake, from filling memory.
_MAX_FILE_BYTES = 256 << 20


class TokenizerFile(NamedTuple):
    path: Path
    data: bytes
    """The file's content. It is empty for a folder."""
    pattern: str | None
    """The argument of `kotok.load`."""


def read_file(path: Path) -> bytes:
    try:
        with open(path, "rb") as file:
            data = file.read(_MAX_FILE_BYTES + 1)
    except OSError as error:
        raise KotokError(f"{describe(error)}; give the path of a readable tokenizer file") from None
    if len(data) > _MAX_FILE_BYTES:
        raise KotokError("it is too large to be a tokenizer; check the path")
    return data
