"""What the `merges` and `tiktoken` formats share. Both hold a byte-level BPE.

Neither format says how to cut a text, so each comes with a file of settings.
"""

from collections.abc import Callable
from itertools import chain
from typing import Any

from kotok import normalizers
from kotok.core.standalone import needs_analyzer
from kotok.export import checking
from kotok.export.checking import USE_TRANSFORMERS, NotExact
from kotok.export.json_models import number_pieces
from kotok.export.patterns import unit_patterns
from kotok.export.target import Request
from kotok.models import ByteBpe
from kotok.own_tokenizer import OwnTokenizer, parts_of
from kotok.text.chunks import CHUNK_CHARS, WORD

_UNICODE_FORMS = {normalizers.NFC: "NFC", normalizers.Identity: None}


def model_and_settings(tokenizer: OwnTokenizer) -> tuple[ByteBpe, dict[str, Any]]:
    parts = parts_of(tokenizer)
    model, stages = parts.model, parts.normalizer.stages
    if needs_analyzer(parts):
        cause = "its user words" if parts.user_words else parts.pre_tokenizer.name
        raise NotExact(f"the format cannot run an analyzer for {cause}; {USE_TRANSFORMERS}")
    if type(model) is not ByteBpe:
        raise NotExact(
            f"the format merges bytes, and {model.name} does not; train eojeol+bbpe or "
            f"regex+bbpe, or {USE_TRANSFORMERS}"
        )
    if len(stages) > 1 or type(stages[0]) not in _UNICODE_FORMS:
        raise NotExact(
            f"the format has no normalizer; train with nfc or none, or {USE_TRANSFORMERS}"
        )
    return model, {
        "normalization": _UNICODE_FORMS[type(stages[0])],
        "prefix": " " if parts.layout.folds else "",
        "pattern": unit_patterns(parts)[-1],
        "special_tokens": number_pieces(tokenizer.special_tokens),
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


def _has_only_short_words(text: str) -> bool:
    return all(len(word) <= CHUNK_CHARS for word in WORD.findall(text))
