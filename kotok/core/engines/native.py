"""Builds the native twin of a stage, where it has one. A subclass of a stage has none."""

import functools

import kotok._native as _native
from kotok.analyzers.mecab import native_dictionary
from kotok.core.units import UnitRules
from kotok.models import Bpe, ByteBpe, FewestTokens, Model, Unigram, WholeUnits, WordPiece
from kotok.normalizers import NFC, NFD, Identity, Jamo
from kotok.normalizers.chain import Chain
from kotok.normalizers.unicode_forms import STABLE_RANGES, compose
from kotok.pre_tokenizers import Byte, Eojeol, Mecab, MecabNouns, Sentence, Syllable
from kotok.pre_tokenizers.characters import Standalone
from kotok.stages.layout import Layout

_FROM_PIECES = {Bpe: _native.bpe, WordPiece: _native.wordpiece, WholeUnits: _native.whole_units}
_UNITS = {
    Mecab: _native.Units.MORPHEMES,
    MecabNouns: _native.Units.NOUN_PHRASES,
    Sentence: _native.Units.SENTENCES,
    Eojeol: _native.Units.EOJEOLS,
    Syllable: _native.Units.CHARACTERS,
    Byte: _native.Units.CHARACTERS,
    Standalone: _native.Units.WHOLE_TEXT,
}


def splitter(rules: UnitRules) -> _native.Splitter | None:
    stage = rules.pre_tokenizer
    if type(stage) not in _UNITS or rules.needs_tags:
        return None
    return _native.Splitter(
        _UNITS[type(stage)],
        native_dictionary() if stage.needs_analyzer else None,
        rules.decomposer.spellings() if rules.decomposer else {},
        rules.chunk_chars,
        rules.folds_spaces,
        rules.spans_spaces,
    )


def segmenter(model: Model, layout: Layout) -> _native.Segmenter | None:
    scheme = _native.IdScheme(layout.fixed_ids, layout.unknown_id)
    if isinstance(model, Unigram) and type(model) in (Unigram, FewestTokens):
        return _native.unigram(model.pieces, model.scores, model.unknown_score, scheme)
    if type(model) is ByteBpe:
        # The byte ids are its first pieces, so the unknown id is never given.
        scheme = _native.IdScheme(len(layout.special_tokens), 0)
        return _native.byte_bpe(model.over_bytes.pieces, scheme)
    build = _FROM_PIECES.get(type(model))
    return build(model.pieces, scheme) if build else None


def encoder(normalizer: Chain, splitter: object, segmenter: object) -> _native.Encoder | None:
    kinds = set(map(type, normalizer.stages))
    if not (
        kinds <= {NFC, NFD, Identity, Jamo}
        and isinstance(splitter, _native.Splitter)
        and isinstance(segmenter, _native.Segmenter)
    ):
        return None
    return _native.Encoder(composer() if kinds & {NFC, NFD} else None, splitter, segmenter)


@functools.cache
def composer() -> _native.Composer:
    return _native.Composer(STABLE_RANGES, functools.partial(compose, "NFC"))
