"""What the `merges` and `tiktoken` formats share. Both hold a byte-level BPE.

Neither says how to cut a text, so a file of settings goes with each.
"""

from collections.abc import Callable, Iterator
from itertools import chain
from typing import Any

from kotok import normalizers
from kotok.core.standalone import needs_analyzer
from kotok.export import checking
from kotok.export.checking import NotExact
from kotok.export.json_models import numbered
from kotok.export.patterns import unit_patterns
from kotok.export.target import Request
from kotok.models import ByteBpe
from kotok.own_tokenizer import OwnTokenizer, parts_of
from kotok.text.chunks import CHUNK_CHARS, WORD

_CURE = "export it for transformers"
_FORMS = {normalizers.NFC: "NFC", normalizers.Identity: None}


def model_and_settings(tokenizer: OwnTokenizer) -> tuple[ByteBpe, dict[str, Any]]:
    parts = parts_of(tokenizer)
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


def check_library(
    request: Request,
    library: str,
    encode: Callable[[str], list[int]],
    decode: Callable[[list[int]], str],
) -> None:
    tokenizer = request.tokenizer
    prefix = " " * parts_of(tokenizer).layout.folds
    checking.compare(
        tokenizer,
        chain(_built_in_texts(tokenizer), request.texts),
        library,
        lambda batch: [encode(prefix + tokenizer.normalize(x)) if x else [] for x in batch],
        lambda rows: [decode(ids).removeprefix(prefix) for ids in rows],
        _CURE,
    )


def _built_in_texts(tokenizer: OwnTokenizer) -> Iterator[str]:
    """One pattern cannot both cut very long words and match inside them."""
    cuts_long_words = len(unit_patterns(parts_of(tokenizer))) == 1
    for text in checking.thorough_texts(tokenizer):
        if cuts_long_words or all(len(word) <= CHUNK_CHARS for word in WORD.findall(text)):
            yield text
