"""Chooses the engine for a pre-tokenizer or a model: its native twin, or else plain Python."""

from typing import TYPE_CHECKING

from kotok._util import native_module
from kotok.core.engines import reference
from kotok.core.engines.base import Encode, ModelEngine, PreTokenizerEngine
from kotok.core.engines.compounds import CompoundEngine
from kotok.core.engines.given_cuts import GivenCutsEngine
from kotok.core.engines.marking import MarkingEngine
from kotok.core.engines.user_words import UserWordEngine
from kotok.core.units import UnitRules
from kotok.models import Model
from kotok.normalizers import Identity
from kotok.normalizers.chain import Chain
from kotok.stages.layout import Layout
from kotok.user_words.entries import UserWords

if TYPE_CHECKING:
    from kotok._native import Encoder


def for_pre_tokenizer(rules: UnitRules, words: UserWords | None = None) -> PreTokenizerEngine:
    if native_module.is_built():
        from kotok.core.engines import native

        if twin := native.for_pre_tokenizer(rules, words):
            return twin
        if engine := native.for_any_pattern(rules):
            return UserWordEngine(engine, rules, words) if words else engine
    return in_python(rules, words)


def in_python(rules: UnitRules, words: UserWords | None = None) -> PreTokenizerEngine:
    engine: PreTokenizerEngine = reference.PythonPreTokenizerEngine(rules)
    if words:
        engine = UserWordEngine(engine, rules, words)
    return CompoundEngine(engine, rules) if rules.finds_nouns else engine


def for_marked_units(rules: UnitRules, words: UserWords) -> PreTokenizerEngine:
    """Return an engine whose units have a mark wherever a noun meets its particle."""
    if native_module.is_built() and not words:
        from kotok.core.engines import native

        if twin := native.for_pre_tokenizer(rules, marks=True):
            return twin
    return MarkingEngine(for_pre_tokenizer(rules, words), words)


def is_native(pre_tokenizer: PreTokenizerEngine) -> bool:
    wrappers = UserWordEngine | MarkingEngine | CompoundEngine | GivenCutsEngine
    return not isinstance(pre_tokenizer, reference.PythonPreTokenizerEngine | wrappers)


def for_model(model: Model, layout: Layout) -> ModelEngine:
    if native_module.is_built():
        from kotok.core.engines import native

        if twin := native.for_model(model, layout):
            return twin
    return reference.PythonModelEngine(model, layout)


def native_encoder(
    normalizer: Chain, pre_tokenizer: PreTokenizerEngine, model: ModelEngine
) -> "Encoder | None":
    """Return all stages as one native object, if each has a twin."""
    if not native_module.is_built():
        return None
    from kotok.core.engines import native

    return native.encoder(normalizer, pre_tokenizer, model)


def connect(pre_tokenizer: PreTokenizerEngine, model: ModelEngine) -> Encode:
    """Return a function that runs both engines. If both are native, no Python runs in between."""
    if encoder := native_encoder(Chain([Identity()]), pre_tokenizer, model):
        return lambda texts, threads: encoder.lists(texts, threads, None, None)
    return lambda texts, _: [model.encode(tuple(pre_tokenizer.split(text))) for text in texts]
