"""What the `merges`, `tiktoken` and `gguf` formats share. Each holds a byte-level BPE.

The first two do not say how to cut a text, so each comes with a file of settings.
"""

from collections.abc import Callable
from itertools import chain
from typing import Any

from kotok import normalizers
from kotok._util.extras import require
from kotok.core.standalone import needs_analyzer
from kotok.export import checking
from kotok.export.checking import USE_TRANSFORMERS, NotExact
from kotok.export.json_models import BYTE_LEVEL_MODELS
from kotok.export.patterns import unit_patterns
from kotok.export.target import Request
from kotok.models import ByteBpe
from kotok.own_tokenizer import OwnTokenizer, parts_of
from kotok.stages.layout import special_ids
from kotok.text.chunks import CHUNK_CHARS, WORD

_UNICODE_FORMS = {normalizers.NFC: "NFC", normalizers.Identity: None}


def model_and_settings(tokenizer: OwnTokenizer) -> tuple[ByteBpe, dict[str, Any]]:
    parts = parts_of(tokenizer)
    model, stages = parts.model, parts.normalizer.stages
    if needs_analyzer(parts):
        cause = "its user words" if parts.user_words else parts.pre_tokenizer.name
        raise NotExact(f"the format cannot run an analyzer for {cause}; {USE_TRANSFORMERS}")
    if not isinstance(model, ByteBpe) or type(model) not in BYTE_LEVEL_MODELS:
        raise NotExact(
            f"the format merges bytes, and {model.name} does not; train gpt+morphbpe, "
            f"or {USE_TRANSFORMERS}"
        )
    if len(stages) > 1 or type(stages[0]) not in _UNICODE_FORMS:
        raise NotExact(
            f"the format has no normalizer; train with nfc or none, or {USE_TRANSFORMERS}"
        )
    return model, {
        "normalization": _UNICODE_FORMS[type(stages[0])],
        "prefix": " " if parts.layout.folds else "",
        "pattern": unit_patterns(parts)[-1],
        "special_tokens": special_ids(parts.layout),
    }


def check_library(
    request: Request,
    library: str,
    encode: Callable[[str], list[int]],
    decode: Callable[[list[int]], str],
) -> None:
    """Raise unless the library gives the same ids, on text prepared as the settings say."""
    tokenizer = request.tokenizer
    parts, normalize = parts_of(tokenizer), tokenizer.normalize
    prefix = " " if parts.layout.folds else ""
    built_in = checking.thorough_texts(tokenizer)
    if len(unit_patterns(parts)) > 1:
        # The format has one pattern, which cannot both cut very long words and match inside them.
        built_in = filter(_has_only_short_words, built_in)
    checking.compare(
        tokenizer,
        chain(built_in, request.texts),
        library,
        lambda batch: [encode(prefix + normalize(text)) if text else [] for text in batch],
        lambda rows: [decode(ids).removeprefix(prefix) for ids in rows],
        USE_TRANSFORMERS,
    )


def check_merges(
    request: Request,
    purpose: str,
    vocab: dict[str, int],
    merges: list[tuple[str, str]],
    pattern: str,
    ignore_merges: bool,
) -> None:
    """Raise unless tokenizers gives the same ids with only these merges and this pattern."""
    library = require("tokenizers", purpose)
    loaded = library.Tokenizer(library.models.BPE(vocab, merges, ignore_merges=ignore_merges))
    stages = library.pre_tokenizers
    split = stages.Split(library.Regex(pattern), "isolated")
    as_bytes = stages.ByteLevel(add_prefix_space=False, use_regex=False)
    loaded.pre_tokenizer = stages.Sequence([split, as_bytes])
    loaded.decoder = library.decoders.ByteLevel()
    check_library(request, "tokenizers", lambda text: loaded.encode(text).ids, loaded.decode)


def _has_only_short_words(text: str) -> bool:
    return all(len(word) <= CHUNK_CHARS for word in WORD.findall(text))
