"""Names and writes the files of an exported folder, which may hold a model and its tokenizer."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from kotok._util.atomic_write import make_folder, write_atomically
from kotok._util.overwriting import Input, check_outputs
from kotok.core.file_format import EXPORTED_FILE
from kotok.errors import KotokError, describe
from kotok.foreign.hugging_face_files import MODULE_FILE

BACKEND_FILE = "kotok_backend.json"
SETTINGS_FILE = "kotok_settings.json"

_VOCABULARY_FILES = ("tokenizer.json", "vocab.json", "vocab.txt", "merges.txt", "tekken.json")
_MODEL_FILES = ("tokenizer.model", "tiktoken.model", "spiece.model", "sentencepiece.bpe.model")
_CONFIG_FILES = ("tokenizer_config.json", "special_tokens_map.json", "added_tokens.json")
_CHAT_FILES = ("chat_template.jinja", "additional_chat_templates/*.jinja")
_KOTOK_FILES = (EXPORTED_FILE, BACKEND_FILE, SETTINGS_FILE, MODULE_FILE)
# transformers reads whichever of these files it finds, so an old file could change the ids.
_TOKENIZER_FILES = _VOCABULARY_FILES + _MODEL_FILES + _CONFIG_FILES + _CHAT_FILES + _KOTOK_FILES

# The first release wrote these otherwise, and its programs export to the same folder again.
_CORRECTED_KEYS = {"unk_id", "normalized", "drops_added_spaces", "trim_offsets"}
_CORRECTED_STEPS = ("Replace", "Metaspace")

# For a missing import, transformers would advise the kotok on PyPI, which is an unrelated project.
# transformers does not check the imports inside a try.
KOTOK_MODULE = b"""\
try:
    from kotok.export.auto_tokenizer import KotokTokenizer  # noqa: F401
except ImportError as error:
    raise ImportError(
        f"this tokenizer runs kotok, the Korean tokenizer library ({error}); install it from its "
        "source, since the package called kotok on PyPI is an unrelated project"
    ) from None
"""


def tokenizer_files_in(folder: Path) -> list[Path]:
    return [file for name in _TOKENIZER_FILES for file in sorted(folder.glob(name))]


def write_folder(
    folder: Path, files: Mapping[str, bytes], overwrite: bool, inputs: Sequence[Input] = ()
) -> None:
    """Make `files` the only tokenizer in the folder. Loaders look for the last of `files`.

    That file is removed first and written last, so a stopped run leaves no mix of files that loads.
    """
    make_folder(folder)
    try:
        existing = tokenizer_files_in(folder)
        different = [file for file in existing if file.read_bytes() != files.get(file.name)]
        check_outputs(different, inputs)
        others = [file.name for file in different if not _is_older_export(file, files)]
        if others and not overwrite:
            raise KotokError(
                f"{folder} has another tokenizer ({', '.join(others)}); "
                "choose another folder, or replace it with overwrite=True (--overwrite)"
            )
        if different:
            # Unlinking also stops a write from following a link into the Hub's cache.
            for file in (folder / list(files)[-1], *different):
                file.unlink(missing_ok=True)
    except OSError as error:
        raise KotokError(
            f"cannot replace {error.filename}: {describe(error)}; choose another folder"
        ) from None
    for name, data in files.items():
        write_atomically(folder / name, data)


def _is_older_export(file: Path, files: Mapping[str, bytes]) -> bool:
    """Return whether `file` differs from its new content only where exports have been corrected."""
    try:
        old = json.loads(file.read_bytes(), object_hook=_without_corrections)
        new = json.loads(files[file.name], object_hook=_without_corrections)
    except (KeyError, TypeError, ValueError, RecursionError):
        return False
    # The first release kept the template only in its own file.
    return old in (new, {key: value for key, value in new.items() if key != "chat_template"})


def _without_corrections(item: dict[str, Any]) -> dict[str, Any]:
    for key in ("normalizers", "pretokenizers", "decoders"):
        if isinstance(item.get(key), list):
            item[key] = [step for step in item[key] if step["type"] not in _CORRECTED_STEPS]
    return {key: value for key, value in item.items() if key not in _CORRECTED_KEYS}


def json_bytes(document: Any, indent: int | None = 2) -> bytes:
    return (json.dumps(document, ensure_ascii=False, indent=indent) + "\n").encode()
