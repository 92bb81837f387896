"""Imports optional libraries when they are first used, and says how to install them."""

import importlib
from typing import Any

from kotok.errors import KotokError, warn

# What to install for each module. Never advise kotok[extra]: the kotok on PyPI is another project.
REQUIREMENTS = {
    "huggingface_hub": "transformers",
    "kiwipiepy": "kiwipiepy==0.24.1",
    "konlpy": "konlpy",
    "MeCab": "mecab-python3",
    "mosestokenizer": "mosestokenizer",
    "nltk": "nltk",
    "pyarrow": "pyarrow",
    "ray": "ray",
    "sacremoses": "sacremoses",
    "sklearn": "scikit-learn",
    "spacy": "spacy",
    "tiktoken": "tiktoken",
    "tiktoken_ext": "tiktoken",
    "tokenizers": "tokenizers",
    "torch": "torch",
    "transformers": "transformers",
}


def require(module: str, purpose: str) -> Any:
    """Import `module`, or raise an error that says how to install it."""
    try:
        return importlib.import_module(module)
    except ImportError as error:
        raise missing_library_error(module, purpose, str(error)) from None


def missing_library_error(module: str, purpose: str, problem: str) -> KotokError:
    requirement = REQUIREMENTS[module.partition(".")[0]]
    return KotokError(
        f"{purpose} needs {_distribution(module)} ({problem}). Run: pip install {requirement}"
    )


def installed_release(module: str, purpose: str) -> str:
    """Return a requirement for exactly what is installed, such as `nltk==3.9.1`."""
    from importlib import metadata

    name = _distribution(module)
    try:
        return f"{name}=={metadata.version(name)}"
    except metadata.PackageNotFoundError:
        raise missing_library_error(module, purpose, "it is not installed") from None


def warn_of_other_release(trained_with: str, installed: str) -> None:
    if trained_with != installed:
        version = trained_with.partition("==")[2]
        warn(
            f"this tokenizer was trained with {trained_with!r} but {installed} is installed, so "
            f"some ids may differ; install version {version!r} to get the same ids"
        )


def _distribution(module: str) -> str:
    return REQUIREMENTS[module.partition(".")[0]].partition("==")[0]
