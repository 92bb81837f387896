"""Names the files of a Hugging Face tokenizer, and reads those that an extension of it keeps."""

import json
from pathlib import Path
from typing import Any

from kotok.errors import explain_os_errors

SETTINGS_FILES = ("tokenizer_config.json", "special_tokens_map.json", "added_tokens.json")
PLAIN_CLASS = "PreTrainedTokenizerFast"
"""The class of transformers that runs a tokenizer.json as it is."""
MODULE_FILE = "tokenization_kotok.py"
PLAIN_MODULE = f"from transformers import {PLAIN_CLASS}  # noqa: F401\n".encode()

_KEPT_FILES = ("tokenizer.json", *SETTINGS_FILES, "chat_template.j*", "*chat_templates/*.jinja")
# These settings point to files that are not kept.
_DROPPED_SETTINGS = ("auto_map", "fast_tokenizer_files", "tokenizer_file")


def auto_map(class_name: str) -> dict[str, Any]:
    """Return the setting that makes AutoTokenizer take this class from `MODULE_FILE`."""
    return {"AutoTokenizer": [None, f"{Path(MODULE_FILE).stem}.{class_name}"]}


def read_files(folder: Path, loaded: Any) -> dict[str, bytes]:
    """Return each file's content by its name. `loaded` is the tokenizer that transformers made."""
    with explain_os_errors("cannot read a tokenizer file", "make all of the files readable"):
        files = {
            path.relative_to(folder).as_posix(): path.read_bytes()
            for pattern in _KEPT_FILES
            for path in sorted(folder.glob(pattern))
            if path.is_file()
        }
    config = json.loads(files.get("tokenizer_config.json", "{}"))
    config = {key: value for key, value in config.items() if key not in _DROPPED_SETTINGS}
    # The model's config.json may have chosen the tokenizer class, and that file is not kept.
    class_name = type(loaded).__name__.replace("TokenizersBackend", PLAIN_CLASS)
    if str(config.get("tokenizer_class")).removesuffix("Fast") != class_name.removesuffix("Fast"):
        config["tokenizer_class"] = class_name
    return {**files, "tokenizer_config.json": json.dumps(config).encode()}
