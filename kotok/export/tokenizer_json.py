"""Describes a tokenizer that needs no analyzer as a tokenizer.json.

Its pieces have real spaces, because the Metaspace stage would turn a `▁` in the text into a space.
"""

import re
from typing import Any

from kotok import normalizers
from kotok.core.file_format import Parts
from kotok.export import leading_space
from kotok.export.checking import USE_WITH_KOTOK, NotExact
from kotok.export.folder_options import FolderOptions, added_tokens, roles_of
from kotok.export.json_models import describe_model
from kotok.export.leading_space import inline_mask, replace_step
from kotok.export.patterns import NON_SPACE, SPACE, sentence_patterns, unit_patterns
from kotok.models import ByteBpe
from kotok.normalizers.decomposers import Decomposer
from kotok.pre_tokenizers import Sentence
from kotok.pre_tokenizers.characters import Standalone
from kotok.stages.layout import Layout
from kotok.text import chunks

# Python lowercases Σ to ς at the end of a word, but tokenizers ignores the letters around it.
_FINAL_SIGMA = (
    r"[\p{Cased}&&\P{Case_Ignorable}]\p{Case_Ignorable}*\KΣ(?!\p{Case_Ignorable}*+\p{Cased})"
)
_EOJEOL_END = re.compile(chunks.NOT_WHITE + chunks.WHITE)
_BYTE_LEVEL = {
    "type": "ByteLevel",
    "add_prefix_space": False,
    "trim_offsets": False,
    "use_regex": False,
}


def describe_tokenizer(parts: Parts, options: FolderOptions) -> dict[str, Any]:
    layout, mask = parts.layout, inline_mask(parts)
    if layout.folds and options.parse_special_tokens:
        _check_spaces_after_special_tokens(layout, mask, options)
    normalizing = [step for stage in parts.normalizer.stages for step in _normalizer_steps(stage)]
    patterns = _pre_tokenizer_patterns(parts)
    model, model_patterns = describe_model(parts.model, layout)
    splitting: list[dict[str, Any]] = [
        {"type": "Split", "pattern": {"Regex": pattern}, "behavior": "Isolated", "invert": False}
        for pattern in (*patterns, *model_patterns)
    ]
    decoding: list[dict[str, Any]] = [{"type": "Fuse"}]
    if isinstance(parts.model, ByteBpe):
        splitting.append(_BYTE_LEVEL)
        decoding.insert(0, _BYTE_LEVEL)
    elif layout.byte_fallback:
        decoding.insert(0, {"type": "ByteFallback"})
    if layout.folds:
        normalizing += leading_space.normalizer_steps(mask)
        if mask and not options.parse_special_tokens:
            splitting.insert(0, leading_space.lone_mask_step())
        parsed_tokens = layout.special_tokens if options.parse_special_tokens else ()
        starts_texts = [token for token in parsed_tokens if token != mask]
        decoding = leading_space.decoder_steps(decoding, starts_texts)
    return {
        "version": "1.0",
        "truncation": None,
        "padding": None,
        # tokenizers finds added tokens in any text, and no setting in the file can stop it.
        "added_tokens": added_tokens(layout, mask) if options.parse_special_tokens else [],
        "normalizer": _sequence("normalizers", normalizing),
        "pre_tokenizer": _sequence("pretokenizers", splitting),
        "post_processor": _post_processor(layout, options),
        "decoder": _sequence("decoders", decoding),
        "model": model,
    }


def _check_spaces_after_special_tokens(
    layout: Layout, inline_mask: str | None, options: FolderOptions
) -> None:
    """Refuse what the space after a special token would make wrong."""
    mask = roles_of(layout).get("mask")
    if mask != inline_mask:
        raise NotExact(
            f"its normalizer changes {mask}, so tokenizers would add a space after each mask; "
            f"{USE_WITH_KOTOK}"
        )
    if options.trim_offsets:
        raise NotExact(
            "tokenizers would trim the first letter after a special token, in place of the space "
            f"that is added there; leave out parse_special_tokens, or {USE_WITH_KOTOK}"
        )


def _post_processor(layout: Layout, options: FolderOptions) -> dict[str, Any]:
    templates = options.post_processor(layout)
    if not options.trim_offsets:
        return templates
    # This step trims real spaces too. With add_prefix_space, it skips the space before a text.
    trimming = {**_BYTE_LEVEL, "trim_offsets": True, "add_prefix_space": layout.folds}
    return {"type": "Sequence", "processors": [trimming, templates]}


def _pre_tokenizer_patterns(parts: Parts) -> list[str]:
    # kotok's pre-tokenizers always see composed Hangul. A pattern needs a normalizer for that.
    is_composed = type(parts.normalizer.stages[0]) is not normalizers.Identity
    if type(parts.pre_tokenizer) is Sentence and is_composed:
        return sentence_patterns(parts)
    if not isinstance(parts.pre_tokenizer, Standalone):
        return unit_patterns(parts)
    # If no piece spans eojeols, a cut after each eojeol changes no id, and gives word_ids.
    spans_eojeols = any(map(_EOJEOL_END.search, parts.model.pieces))
    return [] if spans_eojeols else [f"{SPACE}*{NON_SPACE}+|{SPACE}+"]


def _normalizer_steps(stage: normalizers.Normalizer) -> list[dict[str, Any]]:
    if type(stage) is normalizers.Identity:
        return []
    if type(stage) is normalizers.NFC:
        return [{"type": "NFC"}]
    if type(stage) is normalizers.NFKC and not stage.keep_typed_jamo:
        return [{"type": "NFKC"}]
    if type(stage) is normalizers.Lower:
        return [replace_step(_FINAL_SIGMA, "ς"), {"type": "Lowercase"}]
    if type(stage) is normalizers.ShortenRepeats:
        return [replace_step(rf"(?!\d)({NON_SPACE})\1{{{stage.keep - 1}}}\K\1+", "")]
    if isinstance(stage, Decomposer):
        raise NotExact(
            "a tokenizer.json cannot join jamo into syllables when it decodes; export a "
            f"standalone form as sentencepiece, or {USE_WITH_KOTOK}"
        )
    if type(stage) is normalizers.NFKC:
        raise NotExact(f"the NFKC of tokenizers changes typed jamo such as ㅋㅋ; {USE_WITH_KOTOK}")
    raise NotExact(f"tokenizers has no normalizer like {stage.word}; {USE_WITH_KOTOK}")


def _sequence(key: str, steps: list[dict[str, Any]]) -> dict[str, Any] | None:
    return {"type": "Sequence", key: steps} if steps else None
