"""The ways in which a caller may give a tokenizer."""

import os
import reprlib
from pathlib import Path
from typing import Any, Protocol

from kotok._util.atomic_write import temporary_folder
from kotok.errors import KotokError, warn
from kotok.loading import load
from kotok.tokenizer import Tokenizer


class TransformersTokenizer(Protocol):
    def save_pretrained(self, *arguments: Any, **options: Any) -> Any: ...


class TokenizersTokenizer(Protocol):
    def to_str(self) -> str: ...


GivenTokenizer = Tokenizer | str | os.PathLike[str] | TransformersTokenizer | TokenizersTokenizer


def as_tokenizer(given: Any, role: str) -> Tokenizer:
    if isinstance(given, Tokenizer):
        return given
    if isinstance(given, str | os.PathLike):
        return load(given)
    from kotok.foreign.hugging_face import HuggingFaceTokenizer
    from kotok.foreign.hugging_face_files import read_files

    if hasattr(given, "backend_tokenizer"):
        with temporary_folder() as folder:
            given.save_pretrained(folder)
            files = read_files(folder, given)
        name = Path(given.name_or_path).name or type(given).__name__
        return HuggingFaceTokenizer(given.backend_tokenizer.to_str(), name, files)
    if hasattr(given, "to_str") and hasattr(given, "pre_tokenizer"):
        return HuggingFaceTokenizer(given.to_str(), "tokenizer")
    raise KotokError(
        f"{role} is {reprlib.repr(given)}; give a tokenizer's path, or a tokenizer of kotok, "
        "tokenizers or transformers (with a tokenizer.json form)"
    )


def warn_of_lone_file(given: object) -> None:
    path = Path(given) if isinstance(given, str | os.PathLike) else None
    if path and path.name == "tokenizer.json" and path.with_name("tokenizer_config.json").exists():
        warn(
            f"only {path} is extended, without the chat template and the settings beside it; "
            "to keep them, give its folder"
        )
