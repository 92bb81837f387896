"""Runs the pre-tokenizer and the model: in the native module, or else in plain Python."""

import functools
from collections.abc import Callable
from typing import TYPE_CHECKING

from kotok._util import native_module
from kotok.core.engines import reference
from kotok.core.engines.base import ModelEngine, PreTokenizerEngine
from kotok.core.engines.user_words import UserWordEngine
from kotok.core.units import UnitRules
from kotok.core.user_words.entries import UserWords
from kotok.models import Model
from kotok.normalizers import Identity
from kotok.normalizers.chain import Chain
from kotok.stages.layout import Layout

if TYPE_CHECKING:
    from kotok._native import Encoder


Encode = Callable[[tuple[str, ...], int], list[list[int]]]
"""From normalized texts and a number of threads to the ids of each text."""


def for_pre_tokenizer(rules: UnitRules, words: UserWords | None = None) -> PreTokenizerEngine:
    if words:
        return UserWordEngine(for_pre_tokenizer(rules), rules, words)
    if native_module.is_built():
        from kotok.core.engines import native

        if twin := native.for_pre_tokenizer(rules):
            return twin
    return reference.PythonPreTokenizerEngine(rules)


def is_native(pre_tokenizer: PreTokenizerEngine) -> bool:
    return not isinstance(pre_tokenizer, reference.PythonPreTokenizerEngine | UserWordEngine)


def for_model(model: Model, layout: Layout) -> ModelEngine:
    if native_module.is_built():
        from kotok.core.engines import native

        if twin := native.for_model(model, layout):
            return twin
    return reference.PythonModelEngine(model, layout)


def encoder(
    normalizer: Chain, pre_tokenizer: PreTokenizerEngine, model: ModelEngine
) -> "Encoder | None":
    """Return all stages as one native object, if each has a twin."""
    if not native_module.is_built():
        return None
    from kotok.core.engines import native

    return native.encoder(normalizer, pre_tokenizer, model)


def joined(pre_tokenizer: PreTokenizerEngine, model: ModelEngine) -> Encode:
    """Run one after the other; if both are native, without Python in between."""
    if isinstance(pre_tokenizer, UserWordEngine):
        plain = joined(pre_tokenizer.plain, model)
        return functools.partial(_encode_with_words, pre_tokenizer, model, plain)
    if both := encoder(Chain([Identity()]), pre_tokenizer, model):
        return lambda texts, threads: both.lists(texts, threads, None, None)
    return lambda texts, _: [model.encode(tuple(pre_tokenizer.split(text))) for text in texts]


def _encode_with_words(
    pre_tokenizer: UserWordEngine,
    model: ModelEngine,
    plain: Encode,
    texts: tuple[str, ...],
    threads: int,
) -> list[list[int]]:
    """Texts with no user word keep the fast path."""
    matched = [
        model.encode(tuple(units)) if (units := pre_tokenizer.split_if_matched(text)) else None
        for text in texts
    ]
    others = tuple(text for text, ids in zip(texts, matched, strict=True) if ids is None)
    rows = iter(plain(others, threads))
    return [next(rows) if ids is None else ids for ids in matched]
