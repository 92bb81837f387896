"""Turns a path, or an object of transformers or tokenizers, into a `kotok.Tokenizer`."""

import os
import reprlib
from pathlib import Path
from typing import Any, Protocol

from kotok._util.atomic_write import temporary_folder
from kotok.core.codec import Codec
from kotok.errors import KotokError, warn
from kotok.foreign.hugging_face import HuggingFaceCodec
from kotok.foreign.tiktoken_conversion import as_hugging_face
from kotok.foreign.tiktoken_ranks import TiktokenCodec
from kotok.loading import load
from kotok.tokenizer import Tokenizer


class TransformersTokenizer(Protocol):
    """A tokenizer of transformers, as a type that needs no import of transformers."""

    def save_pretrained(self, *arguments: Any, **options: Any) -> Any: ...


class TokenizersTokenizer(Protocol):
    """A `tokenizers.Tokenizer`, as a type that needs no import of tokenizers."""

    def to_str(self) -> str: ...


GivenTokenizer = Tokenizer | str | os.PathLike[str] | TransformersTokenizer | TokenizersTokenizer


def as_tokenizer(source: Any, parameter_name: str) -> Tokenizer:
    if isinstance(source, Tokenizer):
        return source
    if isinstance(source, str | os.PathLike):
        return load(source)
    from kotok.foreign.hugging_face import HuggingFaceTokenizer
    from kotok.foreign.hugging_face_files import read_files

    if hasattr(source, "backend_tokenizer"):
        with temporary_folder() as folder:
            source.save_pretrained(folder)
            files = read_files(folder, source)
        name = Path(source.name_or_path).name or type(source).__name__
        return HuggingFaceTokenizer(source.backend_tokenizer.to_str(), name, files)
    if hasattr(source, "to_str") and hasattr(source, "pre_tokenizer"):
        return HuggingFaceTokenizer(source.to_str(), "tokenizer")
    raise KotokError(
        f"{parameter_name} is {reprlib.repr(source)}; give a tokenizer's path, or a tokenizer of "
        "kotok, tokenizers or transformers (a fast tokenizer, which has a tokenizer.json)"
    )


def warn_if_only_tokenizer_json(base: object) -> None:
    path = Path(base) if isinstance(base, str | os.PathLike) else None
    if path and path.name == "tokenizer.json" and path.with_name("tokenizer_config.json").exists():
        warn(
            f"only {path} is extended, without the chat template and the settings beside it; "
            "to keep them, give its folder"
        )


def hugging_face_codec(codec: Codec, action: str) -> HuggingFaceCodec:
    """Convert a tiktoken file, and refuse other foreign kinds. `action` is like "be extended"."""
    if isinstance(codec, TiktokenCodec):
        codec = as_hugging_face(codec)
    if not isinstance(codec, HuggingFaceCodec):
        raise KotokError(
            f"{codec.name} cannot {action} in this form; give a tokenizer that kotok trained, "
            "or the model's Hugging Face folder"
        )
    return codec
