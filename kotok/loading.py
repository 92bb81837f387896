"""Finds a tokenizer by its shipped name or its path."""

import os
from pathlib import Path

from kotok.errors import KotokError, describe, nearest
from kotok.tokenizer import Tokenizer, from_bytes

# Hundreds of times a real tokenizer. It stops a corpus, given by mistake, from filling memory.
_MAX_FILE_BYTES = 256 << 20


def load(name_or_path: str | os.PathLike[str]) -> Tokenizer:
    """Open a shipped tokenizer, such as `"mecab+bpe-32k"`, or a saved file. Never uses the network.

    A shipped name wins over a file of that name; `./name` or a `Path` means the file.
    """
    if not isinstance(name_or_path, str | os.PathLike):
        raise KotokError(f"load takes a name or a path, not {name_or_path!r}; try 'mecab+bpe-32k'")
    shipped = shipped_tokenizers()
    source = os.fspath(name_or_path)
    path = shipped.get(source, source) if isinstance(name_or_path, str) else source
    try:
        with open(path, "rb") as file:
            data = file.read(_MAX_FILE_BYTES + 1)
    except (FileNotFoundError, ValueError):  # ValueError: no file can have that name
        raise _not_found(source, list(shipped)) from None
    except OSError as error:
        raise KotokError(
            f"cannot load {source}: {describe(error)}; give the path of a readable tokenizer file"
        ) from None
    if len(data) > _MAX_FILE_BYTES:
        raise KotokError(f"cannot load {source}: it is too large to be a tokenizer; check the path")
    return from_bytes(data, source)


def shipped_tokenizers() -> dict[str, Path]:
    package = Path(__file__).parent
    # In a checkout, resources/ lies beside the package; a wheel has it inside.
    folder = package / "resources"
    if not folder.is_dir():
        folder = package.parent / "resources"
    return {path.stem: path for path in sorted(folder.glob("*.json"))}


def _not_found(source: str, shipped: list[str]) -> KotokError:
    close = nearest(source, shipped)
    hint = f"nearest names: {', '.join(close)}" if close else f"shipped: {', '.join(shipped)}"
    return KotokError(
        f"{source!r} is neither a shipped tokenizer nor a file ({hint}); "
        "check the spelling, or make one with `kotok train`"
    )
