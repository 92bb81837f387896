"""Byte-level BPE as GPT-2's vocab.json and merges.txt, or as tiktoken's ranks.

Neither says how to cut a text, so a file of settings goes with each.
"""

import base64
from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from typing import Any

from kotok import normalizers
from kotok._util.extras import require
from kotok.core.standalone import needs_analyzer
from kotok.export import checking
from kotok.export.checking import NotExact
from kotok.export.destination import SETTINGS_FILE, json_bytes
from kotok.export.json_models import marker_starts, numbered
from kotok.export.merge_list import byte_level_pieces, merges_of
from kotok.export.patterns import INK, unit_patterns
from kotok.models import ByteBpe
from kotok.own_tokenizer import OwnTokenizer
from kotok.pre_tokenizers import Eojeol
from kotok.text.chunks import CHUNK_CHARS, WORD

_CURE = "export it for transformers"
_FORMS = {normalizers.NFC: "NFC", normalizers.Identity: None}


def checked_merges(tokenizer: OwnTokenizer, texts: Iterable[str]) -> dict[str, bytes]:
    model, settings = _model_and_settings(tokenizer)
    merges, unreachable = merges_of(model)
    # U+3000 is always a piece, even where no merge makes it.
    settings["ignore_merges"] = bool(unreachable)
    if unreachable and tokenizer.special_tokens and type(tokenizer._parts.pre_tokenizer) is Eojeol:
        starts = marker_starts(model, tokenizer.special_tokens, f"(?!{INK})")
        settings["pattern"] = f"{starts}|{settings['pattern']}"
    vocabulary = numbered([*tokenizer.special_tokens, *byte_level_pieces(model)])
    if any(left.startswith("#version") for left, _ in merges):
        raise NotExact("one of its merges would be read as a header; export it as tiktoken")

    library = require("tokenizers", "the merges format")
    loaded = library.Tokenizer(
        library.models.BPE(vocabulary, merges, ignore_merges=bool(unreachable))
    )
    stages = library.pre_tokenizers
    split = stages.Split(library.Regex(settings["pattern"]), "isolated")
    as_bytes = stages.ByteLevel(add_prefix_space=False, use_regex=False)
    loaded.pre_tokenizer = stages.Sequence([split, as_bytes])
    loaded.decoder = library.decoders.ByteLevel()
    _check(tokenizer, texts, "tokenizers", lambda text: loaded.encode(text).ids, loaded.decode)
    lines = ["#version: 0.2", *map(" ".join, merges)]
    return {
        SETTINGS_FILE: json_bytes(settings),
        "merges.txt": "".join(f"{line}\n" for line in lines).encode(),
        "vocab.json": json_bytes(vocabulary),
    }


def checked_tiktoken(tokenizer: OwnTokenizer, texts: Iterable[str]) -> tuple[bytes, bytes]:
    """Return the file of ranks, and that of its settings."""
    model, settings = _model_and_settings(tokenizer)
    tokens = (piece.encode("latin-1") for piece in model.over_bytes.pieces)
    ranks = {token: rank for rank, token in enumerate(tokens, len(tokenizer.special_tokens))}
    loaded = require("tiktoken", "the tiktoken format").Encoding(
        tokenizer._name,
        pat_str=settings["pattern"],
        mergeable_ranks=ranks,
        special_tokens=settings["special_tokens"],
    )
    _check(tokenizer, texts, "tiktoken", loaded.encode_ordinary, loaded.decode)
    lines = (b"%s %d\n" % (base64.b64encode(token), rank) for token, rank in ranks.items())
    return b"".join(lines), json_bytes(settings)


def _model_and_settings(tokenizer: OwnTokenizer) -> tuple[ByteBpe, dict[str, Any]]:
    parts = tokenizer._parts
    model, (form, *others) = parts.model, parts.normalizer.stages
    if needs_analyzer(parts):
        cause = "its user words" if parts.user_words else parts.pre_tokenizer.name
        raise NotExact(f"the format cannot run an analyzer, as {cause} would need; {_CURE}")
    if type(model) is not ByteBpe:
        raise NotExact(
            f"the format merges bytes, and {model.name} does not; train eojeol+bbpe or "
            f"regex+bbpe, or {_CURE}"
        )
    if others or type(form) not in _FORMS:
        raise NotExact(f"the format has no normalizer; train it with nfc or none, or {_CURE}")
    return model, {
        "normalization": _FORMS[type(form)],
        "prefix": " " * parts.layout.folds,
        "pattern": unit_patterns(parts)[-1],
        "special_tokens": numbered(tokenizer.special_tokens),
    }


def _check(
    tokenizer: OwnTokenizer,
    texts: Iterable[str],
    library: str,
    encode: Callable[[str], list[int]],
    decode: Callable[[list[int]], str],
) -> None:
    prefix = " " * tokenizer._parts.layout.folds
    checking.compare(
        tokenizer,
        chain(_built_in_texts(tokenizer), texts),
        library,
        lambda batch: [encode(prefix + tokenizer.normalize(x)) if x else [] for x in batch],
        lambda rows: [decode(ids).removeprefix(prefix) for ids in rows],
        _CURE,
    )


def _built_in_texts(tokenizer: OwnTokenizer) -> Iterator[str]:
    """One pattern cannot both cut very long words and match inside them."""
    cuts_long_words = len(unit_patterns(tokenizer._parts)) == 1
    for text in checking.thorough_texts(tokenizer):
        if cuts_long_words or all(len(word) <= CHUNK_CHARS for word in WORD.findall(text)):
            yield text
