"""Finds a tokenizer by its shipped name or its path, and tells whose it is."""

import importlib
import os
import re
from pathlib import Path

from kotok._util.extras import require
from kotok.core.file_format import EXPORTED_FILE, starts_like_ours
from kotok.errors import KotokError, nearest
from kotok.foreign import FILE_FORMATS
from kotok.foreign.tokenizer_file import TokenizerFile, read_file
from kotok.own_tokenizer import from_bytes
from kotok.tokenizer import Tokenizer

_HUB_NAME = re.compile(r"(\w[\w.-]*/)?\w[\w.-]*", re.ASCII)
_LOCAL_LOOKING = re.compile(r".*\.(json|model|tiktoken|txt)|[a-z-]+-[0-9]+k")
_TOKENIZER_FILES = [
    "config.json",
    "tokenizer*",
    "special_tokens_map.json",
    "added_tokens.json",
    "chat_template.*",
    "vocab.*",
    "merges.txt",
    "*.model",
]


def load(name_or_path: str | os.PathLike[str], *, pattern: str | None = None) -> Tokenizer:
    """Open a shipped tokenizer, such as `"mecab+bpe-32k"`, or a saved file. Never uses the network.

    A shipped name wins over a file of that name; `./name` or a `Path` means the file.

    It also opens a kortok folder, a SentencePiece `.model`, a Hugging Face `tokenizer.json` or
    model folder, and a tiktoken file. `pattern` is for a tiktoken file that is not OpenAI's.
    """
    if not isinstance(name_or_path, str | os.PathLike) or not os.fspath(name_or_path):
        raise KotokError(f"load takes a name or a path, not {name_or_path!r}; try 'mecab+bpe-32k'")
    shipped = shipped_tokenizers()
    source = os.fspath(name_or_path)
    path = Path(shipped.get(source, source) if isinstance(name_or_path, str) else source)
    if not os.path.lexists(path):
        raise _not_found(source, list(shipped))
    try:
        data = b"" if os.path.isdir(path) else read_file(path)
        foreign = _load_foreign(TokenizerFile(path, data, pattern))
    except KotokError as error:
        raise KotokError(f"cannot load {source}: {error}") from None
    return foreign or from_bytes(data, source)


def load_or_download(source: str) -> Tokenizer:
    """Open a shipped name or a path, or else the tokenizer of that name on the Hugging Face Hub."""
    shipped = shipped_tokenizers()
    # A mistyped path or shipped name should get its own error, and stay off the network.
    if (
        source in shipped
        or os.path.lexists(source.partition("/")[0])
        or _LOCAL_LOOKING.fullmatch(source)
        or not _HUB_NAME.fullmatch(source)
    ):
        return load(source)
    hub = require("huggingface_hub", f"{source!r}, if it is a Hugging Face name,")
    require("huggingface_hub.utils", source).disable_progress_bars()
    try:
        folder = hub.snapshot_download(
            source, allow_patterns=_TOKENIZER_FILES, ignore_patterns="*/*"
        )
    except Exception as error:  # its HTTP client's errors too
        close = nearest(source, shipped)
        raise KotokError(
            f"{source!r} is no shipped tokenizer and no file, and the Hugging Face Hub did not "
            f"give it ({type(error).__name__}); check the spelling, the network and your access"
            + (f", or use {close[0]}" if close else "")
        ) from None
    return load(Path(folder))


def shipped_tokenizers() -> dict[str, Path]:
    package = Path(__file__).parent
    # In a checkout, resources/ lies beside the package; a wheel has it inside.
    folder = package / "resources"
    if not folder.is_dir():
        folder = package.parent / "resources"
    return {path.stem: path for path in sorted(folder.glob("*.json"))}


def _load_foreign(file: TokenizerFile) -> Tokenizer | None:
    if starts_like_ours(file.data) and file.pattern is None:  # import no other format for ours
        return None
    for name in FILE_FORMATS:
        module = importlib.import_module(f"kotok.foreign.{name}")
        tokenizer: Tokenizer | None = module.load_if_recognized(file)
        if tokenizer:
            return tokenizer
    if not os.path.isdir(file.path):
        return None
    for name in (EXPORTED_FILE, "tokenizer.json"):
        if os.path.isfile(file.path / name):
            return load(file.path / name)
    raise KotokError(
        "it is a folder with no tok.vocab (kortok), tokenizer.json or tokenizer_config.json "
        "(Hugging Face); give the path of a readable tokenizer file"
    )


def _not_found(source: str, shipped: list[str]) -> KotokError:
    close = nearest(source, shipped)
    hint = f"nearest names: {', '.join(close)}" if close else "`kotok list` names the shipped ones"
    return KotokError(
        f"{source!r} is neither a shipped tokenizer nor a file ({hint}); "
        "check the spelling, download it first, or make one with `kotok train`"
    )
