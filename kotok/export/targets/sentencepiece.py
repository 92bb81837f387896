"""A standalone form as a SentencePiece `.model`."""

import sys
import unicodedata
from collections.abc import Iterable, Iterator
from itertools import chain, pairwise
from typing import Any

from kotok import normalizers
from kotok.core.file_format import Parts
from kotok.core.standalone import needs_analyzer
from kotok.errors import KotokError
from kotok.export import checking
from kotok.export.checking import NotExact
from kotok.export.folder_options import roles
from kotok.export.target import Request, Target
from kotok.models import Unigram
from kotok.own_tokenizer import parts_of
from kotok.pre_tokenizers.characters import Standalone
from kotok.stages.layout import BYTE_PIECES

_SPACE_MARK = "▁"
_CURE = "export it for transformers"
_NORMALIZERS = (normalizers.Identity, normalizers.NFC, normalizers.NFD, normalizers.Jamo)


def _make_files(request: Request) -> dict[str, bytes]:
    import sentencepiece

    tokenizer = request.tokenizer
    data: bytes = _model_proto(parts_of(tokenizer)).SerializeToString()
    try:
        loaded: Any = sentencepiece.SentencePieceProcessor(model_proto=data)
    except (RuntimeError, OSError, ValueError) as error:
        raise NotExact(f"sentencepiece cannot load it ({str(error).strip()}); {_CURE}") from None
    built_in = filter(_can_be_exact, checking.thorough_texts(tokenizer))
    if parts_of(tokenizer).normalizer.decomposer:  # no rule tells loose jamo from a syllable's
        built_in = filter(lambda text: tokenizer.normalize(text) == text, built_in)
    checking.compare(
        tokenizer,
        chain(built_in, request.texts),
        "sentencepiece",
        loaded.encode,
        lambda rows: [loaded.decode(ids) if ids else "" for ids in rows],
        f"it reads {_SPACE_MARK} as a space and does only part of NFC; clean the text, or {_CURE}",
    )
    return {"": data}


def _can_be_exact(text: str) -> bool:
    """Leave out what no `.model` can encode as kotok does."""
    marks = map(unicodedata.combining, text)
    unordered = not text.isascii() and any(first > then > 0 for first, then in pairwise(marks))
    return _SPACE_MARK not in text and not unordered


def _model_proto(parts: Parts) -> Any:
    model, layout = _checked_model(parts), parts.layout
    schema = _schema()
    kinds = schema.ModelProto.SentencePiece
    named = roles(layout.special_tokens)
    # sentencepiece wants an unknown token, though it never gives it.
    unknown = named.setdefault("unk", layout.special_tokens[-1])
    proto = schema.ModelProto()
    for token in layout.special_tokens:
        kind = kinds.UNKNOWN if token == unknown else kinds.CONTROL
        proto.pieces.add(piece=token, score=0.0, type=kind)
    for piece in BYTE_PIECES:
        proto.pieces.add(piece=piece, score=0.0, type=kinds.BYTE)
    for piece, score in zip(model.pieces, model.scores, strict=True):
        proto.pieces.add(piece=piece.replace(" ", _SPACE_MARK), score=score)

    trainer = proto.trainer_spec
    trainer.model_type, trainer.byte_fallback = trainer.UNIGRAM, True
    trainer.vocab_size = len(proto.pieces)
    for role in ("unk", "bos", "eos", "pad"):
        token_id = layout.special_tokens.index(named[role]) if role in named else -1
        setattr(trainer, f"{role}_id", token_id)
        if role in named:
            setattr(trainer, f"{role}_piece", named[role])

    forth, back = _rules(parts)
    _fill(proto.normalizer_spec, forth, is_forth=True, adds_space=layout.folds)
    if back:
        _fill(proto.denormalizer_spec, back, is_forth=False, adds_space=False)
    return proto


def _checked_model(parts: Parts) -> Unigram:
    if needs_analyzer(parts):
        raise NotExact("the format cannot run an analyzer; export its standalone form")
    if not isinstance(parts.pre_tokenizer, Standalone) or type(parts.model) is not Unigram:
        raise NotExact(
            f"sentencepiece cannot cut a text as {parts.pre_tokenizer.name} does, at runs of white "
            f"space for one; {_CURE}"
        )
    if not parts.layout.byte_fallback:
        raise NotExact(f"sentencepiece gives one unknown token for many characters; {_CURE}")
    if not parts.layout.special_tokens:
        raise NotExact(f"sentencepiece needs a special token such as <unk>; add one, or {_CURE}")
    for stage in parts.normalizer.stages:
        if type(stage) not in _NORMALIZERS:
            raise NotExact(f"a table of sentencepiece cannot do what {stage.word} does; {_CURE}")
    return parts.model


def _rules(parts: Parts) -> tuple[dict[str, str], dict[str, str]]:
    """Return the replacements that normalize and decompose a text, and those that recompose it."""
    normalize, decomposer = parts.normalizer.normalize, parts.normalizer.decomposer
    spellings = decomposer.spellings() if decomposer else {}
    sources = chain(_canonical_spellings(), map(chr, spellings))
    forth = ((text, normalize(text).translate(spellings)) for text in sources)
    back = ((x, decomposer.recompose(x)) for x in spellings.values()) if decomposer else ()
    return _changes(forth), _changes(back)


def _changes(rules: Iterable[tuple[str, str]]) -> dict[str, str]:
    return {text: result for text, result in rules if text != result}


def _canonical_spellings() -> Iterator[str]:
    """Yield each character that decomposes: whole, in parts, and with its first parts composed."""
    for char in map(chr, range(sys.maxunicode + 1)):
        if not unicodedata.is_normalized("NFD", char):
            apart = unicodedata.normalize("NFD", char)
            yield char
            for size in range(1, len(apart) + 1):
                yield unicodedata.normalize("NFC", apart[:size]) + apart[size:]


def _fill(spec: Any, rules: dict[str, str], is_forth: bool, adds_space: bool) -> None:
    import sentencepiece

    if rules:
        sentencepiece.set_min_log_level(1)  # or it logs the size of the table
        compiled = sentencepiece.SentencePieceNormalizer(norm_map=sorted(rules.items()))
        spec.ParseFromString(compiled.serialized_normalizer_spec())
    spec.name = "user_defined" if rules else "identity"
    spec.add_dummy_prefix = adds_space
    spec.escape_whitespaces = is_forth
    spec.remove_extra_whitespaces = False


def _schema() -> Any:
    try:
        from sentencepiece import sentencepiece_model_pb2
    except ImportError as error:
        raise KotokError(
            f"the sentencepiece format needs protobuf ({error}). Run: pip install protobuf"
        ) from None
    return sentencepiece_model_pb2


TARGET = Target(
    _make_files, lambda _: "Give it text in NFC. It reads a ▁ in the text as a space.", ("",)
)
