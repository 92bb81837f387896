"""Finds a tokenizer by its shipped name or its path, and detects the format of its file."""

import importlib
import os
import re
from pathlib import Path

from kotok._util.extras import require
from kotok.core.file_format import EXPORTED_FILE, starts_like_ours
from kotok.errors import KotokError, nearest
from kotok.foreign import FILE_FORMATS, TokenizerFile, read_file
from kotok.own_tokenizer import from_bytes
from kotok.tokenizer import Tokenizer

_HUB_NAME = re.compile(r"(\w[\w.-]*/)?\w[\w.-]*", re.ASCII)
_LOOKS_LOCAL = re.compile(r".*\.(json|model|tiktoken|txt)|[a-z-]+-[0-9]+k")
_TOKENIZER_FILES = [
    "config.json",
    "tokenizer*",
    "special_tokens_map.json",
    "added_tokens.json",
    "chat_template.*",
    "vocab.*",
    "merges.txt",
    "*.model",
    "additional_chat_templates/*.jinja",
    EXPORTED_FILE,
]
# The Hub's * also matches a slash, so the patterns above would reach other models' folders.
_OTHER_FOLDERS = ["tokenizer*/*", "*/*.model"]


def load(name_or_path: str | os.PathLike[str], *, pattern: str | None = None) -> Tokenizer:
    """Open a shipped tokenizer, a saved one, or another library's. This never uses the network.

    Args:
        name_or_path: A shipped name such as `"mecab+bpe-32k"`, or a path. The command `kotok list`
            shows the shipped names. If a file has such a name too, write `./name` or pass a
            `Path` to get the file. A path may lead to a file from `Tokenizer.save`, a SentencePiece
            `.model`, a Hugging Face `tokenizer.json` or model folder, a tiktoken file, or a kortok
            folder. The format is detected from the content.
        pattern: For a tiktoken file that is not OpenAI's, how to split text. It is a regular
            expression, or the name of an encoding such as `"cl100k_base"`.

    Returns:
        The tokenizer.

    Raises:
        KotokError: If there is no such name or file, if the file is damaged, or if a library that
            the tokenizer needs is not installed.

    Example:
        >>> tok = kotok.load("mecab+bpe-8k")
        >>> tok.tokenize("학교에서")
        ['▁학교', '에서']
        >>> tok.save("my-tokenizer.json")
        >>> kotok.load("my-tokenizer.json")
        <kotok.Tokenizer mecab+bpe-8k>
    """
    if not isinstance(name_or_path, str | os.PathLike) or not os.fspath(name_or_path):
        raise KotokError(f"load takes a name or a path, not {name_or_path!r}; try 'mecab+bpe-32k'")
    shipped = shipped_tokenizers()
    source = os.fspath(name_or_path)
    path = Path(shipped.get(source, source) if isinstance(name_or_path, str) else source)
    if not os.path.lexists(path):
        similar = ", ".join(nearest(source, shipped))
        hint = f"nearest names: {similar}" if similar else "`kotok list` names the shipped ones"
        raise KotokError(
            f"{source!r} is neither a shipped tokenizer nor a file ({hint}); "
            "check the spelling, download it first, or make one with `kotok train`"
        )
    try:
        data = b"" if os.path.isdir(path) else read_file(path)
        foreign = _load_foreign(TokenizerFile(path, data, pattern))
    except KotokError as error:
        raise KotokError(f"cannot load {source}: {error}") from None
    return foreign or from_bytes(data, source)


def load_or_download(source: str) -> Tokenizer:
    """Open a shipped name or a path, or else the tokenizer of that name on the Hugging Face Hub."""
    shipped = shipped_tokenizers()
    # A mistyped path or shipped name must get the error of `load`, and cause no download.
    if (
        source in shipped
        or os.path.lexists(source.partition("/")[0])
        or _LOOKS_LOCAL.fullmatch(source)
        or not _HUB_NAME.fullmatch(source)
    ):
        return load(source)
    hub = require("huggingface_hub", f"{source!r}, if it is a Hugging Face name,")
    require("huggingface_hub.utils", source).disable_progress_bars()
    try:
        folder = hub.snapshot_download(
            source, allow_patterns=_TOKENIZER_FILES, ignore_patterns=_OTHER_FOLDERS
        )
    except Exception as error:  # includes the errors of the library's HTTP client
        similar = nearest(source, shipped)
        hint = f", or use {similar[0]}" if similar else ""
        raise KotokError(
            f"{source!r} is not a shipped tokenizer or a file, and the Hugging Face Hub did not "
            f"give it ({type(error).__name__}); check the name, the network and your access{hint}"
        ) from None
    return load(Path(folder))


def shipped_tokenizers() -> dict[str, Path]:
    """Return the file of each shipped tokenizer, by its name."""
    package = Path(__file__).parent
    # In a wheel, resources/ is inside the package. In a checkout, it is next to the package.
    folder = package / "resources"
    if not folder.is_dir():
        folder = package.parent / "resources"
    return {path.stem: path for path in sorted(folder.glob("*.json"))}


def _load_foreign(file: TokenizerFile) -> Tokenizer | None:
    """Load a folder or another library's file. Return None for a file to read as kotok's own."""
    if starts_like_ours(file.data) and file.pattern is None:  # avoids importing the other formats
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
