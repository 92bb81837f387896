"""BERT's `vocab.txt`, which holds the pieces but does not say whether text is lowercased."""

import json
import os
import re
from pathlib import Path
from typing import Any

from kotok.errors import KotokError, warn
from kotok.foreign import TokenizerFile

_UNKNOWN_LINE = re.compile(rb"(?m)^\[UNK\]\r?$")
_SYLLABLE, _JAMO = re.compile("[가-힣]"), re.compile("[\u1100-\u11ff]")
_CAPITALIZED = re.compile("[A-Z][a-z]*")
_OTHER_FILES = ("config.json", "tokenizer_config.json", "tokenizer.json", "kotok_tokenizer.json")
_CASED_CONFIG = '{"tokenizer_class": "BertTokenizer", "do_lower_case": false}'


def load_if_recognized(file: TokenizerFile) -> None:
    """Refuse a vocab.txt without its settings, since a wrong guess would change the ids."""
    is_folder = os.path.isfile(file.path / "vocab.txt")
    is_named_so = file.path.name == "vocab.txt" and not file.data.lstrip().startswith(b"{")
    if not (is_folder or is_named_so or _UNKNOWN_LINE.search(file.data)):
        return
    folder = file.path if is_folder else file.path.absolute().parent
    if not any(os.path.isfile(folder / name) for name in _OTHER_FILES):
        raise KotokError(
            "a BERT vocab.txt alone does not say whether text is lowercased; load a folder that "
            f"has vocab.txt and the model's tokenizer_config.json, such as {_CASED_CONFIG}"
        )
    if not is_folder:
        raise KotokError(
            f"a BERT vocab.txt is only a part of a tokenizer; load its folder, {folder}"
        )


def warn_if_wrongly_lowercased(folder: Path, backend: Any, config: bytes) -> None:
    """Without `do_lower_case`, transformers lowercases. That also splits syllables into jamo.

    `backend` is a `tokenizers.Tokenizer`, and `config` is the content of tokenizer_config.json.
    """
    if type(backend.normalizer).__name__ != "BertNormalizer":
        return
    pieces, normalize = backend.get_vocab(), backend.normalizer.normalize_str
    syllables = sum(1 for piece in pieces if _SYLLABLE.search(piece))
    jamo = sum(1 for piece in pieces if _JAMO.search(piece))
    is_by_default = "do_lower_case" not in json.loads(config)
    if normalize("가") != "가" and syllables > jamo:
        loss = "splits Hangul into jamo while its pieces are syllables, so Korean becomes [UNK]"
    elif is_by_default and normalize("A") != "A" and any(map(_CAPITALIZED.fullmatch, pieces)):
        loss = "lowercases text, so its pieces with capital letters are never used"
    else:
        return
    warn(
        f'the tokenizer of {folder} {loss}; for a cased model, set "do_lower_case": false and '
        '"strip_accents": false in its tokenizer_config.json'
    )
