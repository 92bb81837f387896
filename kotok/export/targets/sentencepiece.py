"""Writes a standalone form as a SentencePiece `.model`."""

import sys
import unicodedata
from collections.abc import Iterator
from itertools import chain, pairwise
from typing import Any

import sentencepiece

from kotok import normalizers
from kotok._util.extras import require
from kotok.core.file_format import Parts
from kotok.core.standalone import needs_analyzer
from kotok.export import checking
from kotok.export.checking import USE_TRANSFORMERS, NotExact
from kotok.export.folder_options import roles_of
from kotok.export.target import Request, Target
from kotok.models import Unigram
from kotok.own_tokenizer import parts_of
from kotok.pre_tokenizers.characters import Standalone
from kotok.stages.layout import BYTE_PIECES, in_id_order, leading_special_tokens, special_ids

_NORMALIZERS = (normalizers.Identity, normalizers.NFC, normalizers.NFD, normalizers.Jamo)


def _make_files(request: Request) -> dict[str, bytes]:
    tokenizer = request.tokenizer
    data: bytes = _model_proto(parts_of(tokenizer)).SerializeToString()
    try:
        loaded: Any = sentencepiece.SentencePieceProcessor(model_proto=data)
    except (RuntimeError, OSError, ValueError) as error:
        reason = str(error).strip()
        raise NotExact(f"sentencepiece cannot load it ({reason}); {USE_TRANSFORMERS}") from None
    built_in = filter(_can_be_exact, checking.thorough_texts(tokenizer))
    if parts_of(tokenizer).normalizer.decomposer:
        # sentencepiece cannot distinguish jamo in the text from the jamo of a decomposed syllable.
        built_in = filter(lambda text: tokenizer.normalize(text) == text, built_in)
    checking.compare(
        tokenizer,
        chain(built_in, request.texts),
        "sentencepiece",
        loaded.encode,
        lambda rows: [loaded.decode(ids) if ids else "" for ids in rows],
        f"it reads ▁ as a space and does only part of NFC; clean the text, or {USE_TRANSFORMERS}",
    )
    return {"": data}


def _can_be_exact(text: str) -> bool:
    """No `.model` can encode a ▁ as kotok does, or put combining marks in order."""
    marks = map(unicodedata.combining, text)
    unordered = not text.isascii() and any(left > right > 0 for left, right in pairwise(marks))
    return "▁" not in text and not unordered


def _model_proto(parts: Parts) -> Any:
    model, layout = _checked_model(parts), parts.layout
    schema = require("sentencepiece.sentencepiece_model_pb2", "the sentencepiece format")
    kinds = schema.ModelProto.SentencePiece
    roles = roles_of(layout)
    # sentencepiece requires an unknown token, although byte fallback means that no text gets it.
    unknown = roles.setdefault("unk", (leading_special_tokens(layout) or layout.special_tokens)[-1])
    special = [
        kinds(piece=token, score=0.0, type=kinds.UNKNOWN if token == unknown else kinds.CONTROL)
        for token in layout.special_tokens
    ]
    others = [kinds(piece=piece, score=0.0, type=kinds.BYTE) for piece in BYTE_PIECES]
    for piece, score in zip(model.pieces, model.scores, strict=True):
        others.append(kinds(piece=piece.replace(" ", "▁"), score=score))
    proto = schema.ModelProto(pieces=in_id_order(layout, special, others))

    trainer = proto.trainer_spec
    trainer.model_type, trainer.byte_fallback = trainer.UNIGRAM, True
    trainer.vocab_size = len(proto.pieces)
    for role in ("unk", "bos", "eos", "pad"):
        setattr(trainer, f"{role}_id", -1)
        if role in roles:
            setattr(trainer, f"{role}_id", special_ids(layout)[roles[role]])
            setattr(trainer, f"{role}_piece", roles[role])

    encoding_rules, decoding_rules = _replacement_rules(parts)
    _set_rules(proto.normalizer_spec, encoding_rules, escapes_spaces=True, adds_space=layout.folds)
    if decoding_rules:
        _set_rules(proto.denormalizer_spec, decoding_rules, escapes_spaces=False, adds_space=False)
    return proto


def _checked_model(parts: Parts) -> Unigram:
    if needs_analyzer(parts):
        raise NotExact("the format cannot run an analyzer; export its standalone form")
    if not isinstance(parts.pre_tokenizer, Standalone) or type(parts.model) is not Unigram:
        raise NotExact(
            f"sentencepiece cannot cut a text as {parts.pre_tokenizer.name} does, for example at "
            f"runs of white space; {USE_TRANSFORMERS}"
        )
    if not parts.layout.byte_fallback:
        raise NotExact(f"sentencepiece gives one <unk> for many characters; {USE_TRANSFORMERS}")
    if not parts.layout.special_tokens:
        raise NotExact(f"sentencepiece needs a special token; add <unk>, or {USE_TRANSFORMERS}")
    for stage in parts.normalizer.stages:
        if type(stage) not in _NORMALIZERS:
            raise NotExact(f"sentencepiece has no normalizer like {stage.word}; {USE_TRANSFORMERS}")
    return parts.model


def _replacement_rules(parts: Parts) -> tuple[dict[str, str], dict[str, str]]:
    """Return the replacements that normalize and decompose a text, and those that recompose it."""
    normalize, decomposer = parts.normalizer.normalize, parts.normalizer.decomposer
    spellings = decomposer.spellings() if decomposer else {}
    encoding_rules, decoding_rules = {}, {}
    for text in chain(_canonical_equivalents(), map(chr, spellings)):
        if (replacement := normalize(text).translate(spellings)) != text:
            encoding_rules[text] = replacement
    for text in spellings.values():
        if decomposer and (replacement := decomposer.recompose(text)) != text:
            decoding_rules[text] = replacement
    return encoding_rules, decoding_rules


def _canonical_equivalents() -> Iterator[str]:
    """Yield each character that decomposes: whole, in parts, and with its first parts composed."""
    for char in map(chr, range(sys.maxunicode + 1)):
        if not unicodedata.is_normalized("NFD", char):
            decomposed = unicodedata.normalize("NFD", char)
            yield char
            for size in range(1, len(decomposed) + 1):
                yield unicodedata.normalize("NFC", decomposed[:size]) + decomposed[size:]


def _set_rules(spec: Any, rules: dict[str, str], escapes_spaces: bool, adds_space: bool) -> None:
    if rules:
        sentencepiece.set_min_log_level(1)  # otherwise it logs the size of the table
        compiled = sentencepiece.SentencePieceNormalizer(norm_map=sorted(rules.items()))
        spec.ParseFromString(compiled.serialized_normalizer_spec())
    spec.name = "user_defined" if rules else "identity"
    spec.add_dummy_prefix = adds_space
    spec.escape_whitespaces = escapes_spaces
    spec.remove_extra_whitespaces = False


TARGET = Target(_make_files, lambda _: "Give it text in NFC. It reads a ▁ as a space.", ("",))
