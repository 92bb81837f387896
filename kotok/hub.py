"""For the commands that take Hugging Face names too. `kotok.load` never uses the network."""

import os
import re
from pathlib import Path

from kotok.errors import KotokError, nearest
from kotok.extras import require
from kotok.loading import load, shipped_tokenizers
from kotok.tokenizer import Tokenizer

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
