"""The files of a Hugging Face tokenizer, kept so that an extension of it can be saved."""

import json
from pathlib import Path
from typing import Any

from kotok.errors import KotokError, describe

SETTINGS_FILES = ("tokenizer_config.json", "special_tokens_map.json", "added_tokens.json")

_PATTERNS = ("tokenizer.json", *SETTINGS_FILES, "chat_template.j*", "*chat_templates/*.jinja")
# These name files that are not kept.
_DROPPED_SETTINGS = ("auto_map", "fast_tokenizer_files", "tokenizer_file")


def read_files(folder: Path, loaded: Any) -> dict[str, bytes]:
    """Return the files by name. `loaded` is what transformers made of them."""
    try:
        files = {
            path.relative_to(folder).as_posix(): path.read_bytes()
            for pattern in _PATTERNS
            for path in sorted(folder.glob(pattern))
            if path.is_file()
        }
    except OSError as error:
        raise KotokError(f"{describe(error)}; make all of its tokenizer files readable") from None
    config = json.loads(files.get("tokenizer_config.json", "{}"))
    config = {key: value for key, value in config.items() if key not in _DROPPED_SETTINGS}
    # The model's config.json may have chosen the class, and it is not kept.
    chosen = type(loaded).__name__.replace("TokenizersBackend", "PreTrainedTokenizerFast")
    if str(config.get("tokenizer_class")).removesuffix("Fast") != chosen.removesuffix("Fast"):
        config["tokenizer_class"] = chosen
    return {**files, "tokenizer_config.json": json.dumps(config).encode()}
