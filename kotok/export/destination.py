"""Where an export goes. A folder may hold a model, and the files of an earlier tokenizer."""

import json
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from kotok._util.atomic_write import check_writable, make_folder, write_atomically
from kotok.core.file_format import EXPORTED_FILE
from kotok.errors import KotokError, describe

TOKENIZER_FILE = EXPORTED_FILE
BACKEND_FILE = "kotok_backend.json"
SETTINGS_FILE = "kotok_settings.json"
MODULE_FILE = "tokenization_kotok.py"

# transformers reads whichever of these it finds, so one that stays could change the ids.
VOCABULARY_FILES = (
    *("tokenizer.json", "vocab.json", "vocab.txt", "merges.txt", "tekken.json"),
    *("tokenizer.model", "tiktoken.model", "spiece.model", "sentencepiece.bpe.model"),
)
_TOKENIZER_FILES = (
    *VOCABULARY_FILES,
    *("tokenizer_config.json", "special_tokens_map.json", "added_tokens.json"),
    *("chat_template.jinja", "additional_chat_templates/*.jinja"),
    *(TOKENIZER_FILE, BACKEND_FILE, SETTINGS_FILE, MODULE_FILE),
)

# transformers would advise installing PyPI's unrelated kotok, but it does not look inside a try.
KOTOK_MODULE = b"""\
try:
    from kotok.export.auto_tokenizer import KotokTokenizer  # noqa: F401
except ImportError as error:
    raise ImportError(
        f"this tokenizer runs kotok, the Korean tokenizer library ({error}); install it from its "
        "source, since the package called kotok on PyPI is an unrelated project"
    ) from None
"""


def auto_map(class_name: str) -> dict[str, Any]:
    return {"AutoTokenizer": [None, f"{Path(MODULE_FILE).stem}.{class_name}"]}


def checked_path(path: str | os.PathLike[str], *, is_folder: bool) -> Path:
    if not isinstance(path, str | os.PathLike) or not os.fspath(path):
        raise KotokError(f"cannot export to {path!r}: it is not a path; give a name for the export")
    if not is_folder:
        check_writable(path)
    elif os.path.lexists(path) and not os.path.isdir(path):
        raise KotokError(f"cannot export to {path}: it is a file; give a folder for this format")
    return Path(path)


def write_folder(folder: Path, files: Mapping[str, bytes], overwrite: bool) -> None:
    """Leave `files` as the folder's only tokenizer. The last of them is the one that loaders seek.

    It is removed first and written last, so that a run that is cut short leaves no mixture to load.
    """
    make_folder(folder)
    try:
        present = [file for name in _TOKENIZER_FILES for file in sorted(folder.glob(name))]
        others = [file for file in present if file.read_bytes() != files.get(file.name)]
        if others and not overwrite:
            raise KotokError(
                f"{folder} has another tokenizer ({', '.join(file.name for file in others)}); "
                "choose another folder, or replace it with overwrite=True (--overwrite)"
            )
        if others:
            # Unlinking also keeps a write from following a link into a cache of models.
            for file in (folder / list(files)[-1], *others):
                file.unlink(missing_ok=True)
    except OSError as error:
        raise KotokError(
            f"cannot replace {error.filename}: {describe(error)}; choose another folder"
        ) from None
    for name, data in files.items():
        write_atomically(folder / name, data)


def json_bytes(document: Any) -> bytes:
    return (json.dumps(document, ensure_ascii=False, indent=2) + "\n").encode()
