"""Imports optional libraries when they are first used, and says how to install them."""

import importlib.util
from pathlib import Path
from typing import Any

from kotok.errors import KotokError, one_line, warn

# What to install, if that is not the module's own name. Never advise kotok[extra]: the kotok on
# PyPI is another project.
_REQUIREMENTS = {
    "huggingface_hub": "transformers",
    "kiwipiepy": "kiwipiepy==0.24.1",
    "MeCab": "mecab-python3",
    "sentencepiece.sentencepiece_model_pb2": "protobuf>=7.36.1",
    "sklearn": "scikit-learn",
    "tiktoken_ext": "tiktoken",
}


def require(module: str, purpose: str) -> Any:
    """Import `module`, or raise an error that says how to install it."""
    try:
        return importlib.import_module(module)
    except Exception as error:
        # A library that does not fit the installed NumPy or protobuf can raise any kind of error.
        is_missing = isinstance(error, ModuleNotFoundError)
        raise missing_library_error(module, purpose, one_line(error), not is_missing) from None


def package_folder(package: str, purpose: str) -> Path:
    """Return where an optional package is installed, without importing it."""
    spec = importlib.util.find_spec(package)
    if spec is None or spec.origin is None:
        raise missing_library_error(package, purpose, "it is not installed")
    return Path(spec.origin).parent


def missing_library_error(
    module: str, purpose: str, problem: str, upgrade: bool = False
) -> KotokError:
    requirement = _requirement(module)
    name = requirement.partition("==")[0]
    if ">" in requirement:  # a shell would take it for a redirection
        requirement = f'"{requirement}"'
    install = "pip install -U" if upgrade else "pip install"
    return KotokError(f"{purpose} needs {name} ({problem}). Run: {install} {requirement}")


def installed_release(module: str, purpose: str) -> str:
    """Return a requirement for exactly what is installed, such as `nltk==3.9.1`."""
    from importlib import metadata

    name = _requirement(module).partition("==")[0]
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


def _requirement(module: str) -> str:
    package = module.partition(".")[0]
    return _REQUIREMENTS.get(module) or _REQUIREMENTS.get(package, package)
