"""A tokenizer that needs no analyzer, as a tokenizer.json.

Its pieces have real spaces. Metaspace would turn a `▁` in the text into one.
"""

import re
from typing import Any

from kotok import normalizers
from kotok.core.file_format import Parts
from kotok.export.checking import NotExact
from kotok.export.folder_options import FolderOptions, added_tokens
from kotok.export.json_models import describe_model
from kotok.export.patterns import INK, WHITE, WITH_KOTOK, sentence_patterns, unit_patterns
from kotok.models import ByteBpe
from kotok.normalizers.decomposers import Decomposer
from kotok.pre_tokenizers import Sentence
from kotok.pre_tokenizers.characters import Standalone
from kotok.text import chunks

# Python lowers a sigma at the end of a word to ς, and tokenizers does not look around.
_FINAL_SIGMA = (
    r"[\p{Cased}&&\P{Case_Ignorable}]\p{Case_Ignorable}*\KΣ(?!\p{Case_Ignorable}*+\p{Cased})"
)
_EOJEOL_END = re.compile(chunks.INK + chunks.WHITE)
_BYTE_LEVEL = {
    "type": "ByteLevel",
    **dict.fromkeys(("add_prefix_space", "trim_offsets", "use_regex"), False),
}


def definition(parts: Parts, options: FolderOptions) -> dict[str, Any]:
    layout = parts.layout
    normalizing = [step for stage in parts.normalizer.stages for step in _normalizing(stage)]
    normalizing += [{"type": "Prepend", "prepend": " "}] * layout.folds
    patterns = _cuts(parts)
    model, further_cuts = describe_model(parts.model, layout)
    splitting = [
        {"type": "Split", "pattern": {"Regex": pattern}, "behavior": "Isolated", "invert": False}
        for pattern in (*patterns, *further_cuts)
    ]
    decoding: list[dict[str, Any]] = [{"type": "ByteFallback"}] * layout.byte_fallback
    if isinstance(parts.model, ByteBpe):
        splitting, decoding = [*splitting, _BYTE_LEVEL], [_BYTE_LEVEL]
    decoding += [{"type": "Fuse"}]
    decoding += [{"type": "Strip", "content": " ", "start": 1, "stop": 0}] * layout.folds
    return {
        "version": "1.0",
        "truncation": None,
        "padding": None,
        # tokenizers finds these in any text, and no setting in the file can stop it.
        "added_tokens": added_tokens(layout) if options.parse_special_tokens else [],
        "normalizer": _sequence("normalizers", normalizing),
        "pre_tokenizer": _sequence("pretokenizers", splitting),
        "post_processor": options.post_processor(layout.special_tokens),
        "decoder": _sequence("decoders", decoding),
        "model": model,
    }


def _cuts(parts: Parts) -> list[str]:
    # A pre-tokenizer sees composed Hangul, which the patterns see only after a normalizer.
    is_composed = type(parts.normalizer.stages[0]) is not normalizers.Identity
    if type(parts.pre_tokenizer) is Sentence and is_composed:
        return sentence_patterns(parts)
    if not isinstance(parts.pre_tokenizer, Standalone):
        return unit_patterns(parts)
    # Where no piece goes on past an eojeol, a cut after each changes no id, and gives word_ids.
    crosses = any(map(_EOJEOL_END.search, parts.model.pieces))
    return [] if crosses else [f"{WHITE}*{INK}+|{WHITE}+"]


def _normalizing(stage: normalizers.Normalizer) -> list[dict[str, Any]]:
    if type(stage) is normalizers.Identity:
        return []
    if type(stage) is normalizers.NFC:
        return [{"type": "NFC"}]
    if type(stage) is normalizers.NFKC and not stage.keep_typed_jamo:
        return [{"type": "NFKC"}]
    if type(stage) is normalizers.Lower:
        return [_replace(_FINAL_SIGMA, "ς"), {"type": "Lowercase"}]
    if type(stage) is normalizers.ShortenRepeats:
        return [_replace(rf"(?!\d)({INK})\1{{{stage.keep - 1}}}\K\1+", "")]
    if isinstance(stage, Decomposer):
        raise NotExact(
            "a tokenizer.json cannot join jamo into syllables when it decodes; export a "
            f"standalone form as sentencepiece, or {WITH_KOTOK}"
        )
    if type(stage) is normalizers.NFKC:
        raise NotExact(f"the NFKC of tokenizers respells typed jamo such as ㅋㅋ; {WITH_KOTOK}")
    raise NotExact(f"tokenizers has no normalizer like {stage.word}; {WITH_KOTOK}")


def _replace(pattern: str, content: str) -> dict[str, Any]:
    return {"type": "Replace", "pattern": {"Regex": pattern}, "content": content}


def _sequence(key: str, steps: list[dict[str, Any]]) -> dict[str, Any] | None:
    return {"type": "Sequence", key: steps} if steps else None
