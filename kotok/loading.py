"""Finds a tokenizer by its shipped name or its path, and tells whose it is."""

import json
import os
import re
from pathlib import Path

from kotok._util.extras import require
from kotok.core.file_format import starts_like_ours
from kotok.errors import KotokError, describe, nearest, warn
from kotok.own_tokenizer import from_bytes
from kotok.tokenizer import Tokenizer

# Hundreds of times a real tokenizer. It stops a corpus, given by mistake, from filling memory.
_MAX_FILE_BYTES = 256 << 20

# A protobuf whose first field, a piece, starts with its own first field.
_SENTENCEPIECE = re.compile(rb"\n.\n[\0-\x7f][^\n]{1,127}?\x15", re.DOTALL)
_TIKTOKEN = re.compile(rb"(\xef\xbb\xbf)?\s*[A-Za-z0-9+/]+=*[ \t]+[0-9]+[ \t]*[\r\n]")
# The start of kortok's tok.vocab, or its tok.json, which is a flat object.
_KORTOK_PART = re.compile(rb'(\xef\xbb\xbf)?(\[PAD\]\t|\{[^{]{0,1000}"space_symbol"\s*:)')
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
        data = b"" if os.path.isdir(path) else _read(path)
        foreign = _load_foreign(path, data, pattern)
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


def _load_foreign(path: Path, data: bytes, pattern: str | None) -> Tokenizer | None:
    if _TIKTOKEN.match(data):
        from kotok.foreign.tiktoken_ranks import TiktokenTokenizer

        return TiktokenTokenizer(data, path.name, pattern)
    if pattern is not None:
        raise KotokError("only a tiktoken file takes a pattern; leave it out")
    if os.path.isdir(path):
        return _load_folder(path)
    if _SENTENCEPIECE.match(data):
        from kotok.foreign.sentencepiece_model import SentencePieceTokenizer

        if path.name == "tok.model" and path.with_name("tok.json").exists():
            warn(f"kortok runs MeCab before {path}; for kortok's ids, load its folder")
        return SentencePieceTokenizer(data, path.name)
    if definition := _hugging_face_definition(data):
        from kotok.foreign.hugging_face import HuggingFaceTokenizer

        return HuggingFaceTokenizer(definition, path.name)
    if _KORTOK_PART.match(data):
        raise KotokError(
            f"it is only one file of a kortok tokenizer; load its folder, {path.absolute().parent}"
        )
    return None


def _load_folder(folder: Path) -> Tokenizer:
    from kotok.foreign import hugging_face, kortok

    name = folder.absolute().name
    if os.path.isfile(folder / "tok.vocab"):
        present = [file for file in kortok.FILES if os.path.lexists(folder / file)]
        return kortok.KortokTokenizer({file: _read(folder / file) for file in present}, name)
    if os.path.isfile(folder / "kotok_tokenizer.json"):  # an export that runs kotok
        return load(folder / "kotok_tokenizer.json")
    if hugging_face.needs_transformers(folder):
        return hugging_face.from_model_folder(folder)
    if os.path.isfile(folder / "tokenizer.json"):
        return load(folder / "tokenizer.json")
    raise KotokError(
        "it is a folder with no tok.vocab (kortok), tokenizer.json or tokenizer_config.json "
        "(Hugging Face); give the path of a readable tokenizer file"
    )


def _hugging_face_definition(data: bytes) -> str | None:
    if starts_like_ours(data):  # spares parsing our own files twice
        return None
    try:
        text = data.decode(json.detect_encoding(data))
        document = json.loads(text)
    except (ValueError, RecursionError):
        return None
    if isinstance(document, dict) and "format" not in document:
        model = document.get("model")
        return text if isinstance(model, dict) and "vocab" in model else None
    return None


def _read(path: Path) -> bytes:
    try:
        with open(path, "rb") as file:
            data = file.read(_MAX_FILE_BYTES + 1)
    except OSError as error:
        raise KotokError(f"{describe(error)}; give the path of a readable tokenizer file") from None
    if len(data) > _MAX_FILE_BYTES:
        raise KotokError("it is too large to be a tokenizer; check the path")
    return data


def _not_found(source: str, shipped: list[str]) -> KotokError:
    close = nearest(source, shipped)
    hint = f"nearest names: {', '.join(close)}" if close else "`kotok list` names the shipped ones"
    return KotokError(
        f"{source!r} is neither a shipped tokenizer nor a file ({hint}); "
        "check the spelling, download it first, or make one with `kotok train`"
    )
