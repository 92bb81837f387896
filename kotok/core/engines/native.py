"""Builds the native twin of a stage. A subclass has no twin, since it may override anything."""

import dataclasses
import functools

from kotok._native import (
    Composer,
    DefaultRegex,
    Encoder,
    IdScheme,
    MecabRules,
    ModelEngine,
    PreTokenizerEngine,
    SplitPattern,
    Units,
    bpe,
    byte_bpe,
    unigram,
    whole_units,
    wordpiece,
)
from kotok.analyzers.loose_jamo import LATEST_RULES
from kotok.analyzers.mecab import native_dictionary
from kotok.analyzers.user_word_matching import native_matcher
from kotok.core.engines.given_cuts import GivenCutsEngine
from kotok.core.units import UnitRules
from kotok.models import Bpe, ByteBpe, FewestTokens, Model, MorphBpe, Unigram, WholeUnits, WordPiece
from kotok.models.byte_bpe import MAX_NATIVE_PIECES, pieces_over_bytes
from kotok.normalizers import NFC, NFD, Identity, Jamo
from kotok.normalizers.chain import Chain
from kotok.normalizers.unicode_forms import STABLE_RANGES, compose
from kotok.pre_tokenizers import (
    Byte,
    Eojeol,
    Gpt,
    GptPhrases,
    Mecab,
    MecabNouns,
    Regex,
    Sentence,
    Syllable,
)
from kotok.pre_tokenizers.characters import Standalone
from kotok.pre_tokenizers.pattern import DIGITS_BY_DEFAULT_PATTERN, ranges_of_classes
from kotok.stages.layout import Layout, first_piece_id, leading_special_tokens
from kotok.text import unicode_classes
from kotok.user_words.entries import UserWords

_FROM_PIECES = {Bpe: bpe, WordPiece: wordpiece, WholeUnits: whole_units}
_UNITS = {
    Mecab: Units.MORPHEMES,
    MecabNouns: Units.NOUN_PHRASES,
    Sentence: Units.SENTENCES,
    Eojeol: Units.EOJEOLS,
    Regex: Units.EOJEOLS,
    Syllable: Units.CHARACTERS,
    Byte: Units.CHARACTERS,
    Standalone: Units.WHOLE_TEXT,
    Gpt: Units.MATCHES,
    GptPhrases: Units.MATCHES,
}


def for_pre_tokenizer(
    rules: UnitRules, words: UserWords | None = None, marks: bool = False
) -> PreTokenizerEngine | None:
    stage = rules.pre_tokenizer
    if type(stage) not in _UNITS or (marks and not rules.follows_pattern):
        return None
    is_plain_jamo_content = type(rules.decomposer) is Jamo and type(stage) is Mecab and not words
    if rules.needs_tags and not is_plain_jamo_content:
        return None
    regex = None
    if isinstance(stage, Regex):
        if stage.pattern not in DIGITS_BY_DEFAULT_PATTERN:
            return None
        regex = _default_regex(DIGITS_BY_DEFAULT_PATTERN[stage.pattern])
    return PreTokenizerEngine(
        _UNITS[type(stage)],
        native_dictionary() if stage.needs_analyzer or marks else None,
        rules.decomposer.spellings() if rules.decomposer else {},
        rules.chunk_chars,
        rules.folds_spaces,
        rules.spans_spaces,
        _split_pattern(type(stage) is GptPhrases) if rules.follows_pattern else None,
        rules=MecabRules(stage.rules if isinstance(stage, Mecab) else LATEST_RULES),
        user_words=native_matcher(words) if words else None,
        compounds=rules.compounds,
        marks_runs=rules.marks_runs,
        regex=regex,
        spells_content_only=rules.needs_tags,
    )


def for_any_pattern(rules: UnitRules) -> GivenCutsEngine | None:
    """Return an engine for `regex` with a pattern that has no twin."""
    stage = rules.pre_tokenizer
    if type(stage) is not Regex:
        return None
    eojeols = for_pre_tokenizer(dataclasses.replace(rules, pre_tokenizer=Eojeol()))
    return GivenCutsEngine(stage, eojeols) if eojeols else None


def for_model(model: Model, layout: Layout) -> ModelEngine | None:
    scheme = IdScheme(first_piece_id(layout), layout.unknown_id, layout.added_special_ids)
    if isinstance(model, Unigram) and type(model) in (Unigram, FewestTokens):
        return unigram(model.pieces, model.scores, model.unknown_score, scheme)
    if isinstance(model, ByteBpe) and type(model) in (ByteBpe, MorphBpe):
        if len(model.pieces) > MAX_NATIVE_PIECES:
            return None
        # The 256 bytes are the first pieces, so the unknown id is never used.
        scheme = IdScheme(len(leading_special_tokens(layout)), 0, layout.added_special_ids)
        return byte_bpe(pieces_over_bytes(model), scheme)
    build = _FROM_PIECES.get(type(model))
    return build(model.pieces, scheme) if build else None


def encoder(normalizer: Chain, pre_tokenizer: object, model: object) -> Encoder | None:
    kinds = set(map(type, normalizer.stages))
    if not (
        kinds <= {NFC, NFD, Identity, Jamo}
        and isinstance(pre_tokenizer, PreTokenizerEngine)
        and isinstance(model, ModelEngine)
    ):
        return None
    return Encoder(_shared_composer() if kinds & {NFC, NFD} else None, pre_tokenizer, model)


@functools.cache
def _split_pattern(has_phrases: bool) -> SplitPattern:
    return SplitPattern(
        has_phrases,
        unicode_classes.ranges(unicode_classes.LETTERS),
        unicode_classes.ranges(unicode_classes.COMBINING_MARKS),
        unicode_classes.ranges(unicode_classes.NUMBERS),
        unicode_classes.ranges(unicode_classes.SPACES),
    )


@functools.cache
def _default_regex(digits: int) -> DefaultRegex:
    letters, numbers, word_characters = ranges_of_classes(r"[\p{L}\p{M}]", r"\p{N}", r"\w")
    return DefaultRegex(digits, letters, numbers, word_characters)


@functools.cache
def _shared_composer() -> Composer:
    return Composer(STABLE_RANGES, functools.partial(compose, "NFC"))
