"""Runs the pre-tokenizer and the model: in the native module, or else in plain Python."""

import functools
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Protocol

from kotok._util import native_module
from kotok.core.engines import reference
from kotok.core.engines.user_words import UserWordSplitter
from kotok.core.units import UnitRules
from kotok.core.user_words.entries import UserWords
from kotok.models import Model
from kotok.normalizers import Identity
from kotok.normalizers.chain import Chain
from kotok.stages.layout import Layout

if TYPE_CHECKING:
    from kotok._native import Encoder


class Splitter(Protocol):
    """Raises UnicodeError on a lone surrogate."""

    def split(self, text: str, /) -> list[str]:
        """Return the units of a normalized text."""

    def count(self, texts: tuple[str, ...], threads: int, /) -> Mapping[str, int]:
        """Return how often each unit occurs."""


class Segmenter(Protocol):
    def encode(self, units: tuple[str, ...], /) -> list[int]:
        """Return the ids of all units."""

    def sample(self, units: tuple[str, ...], setting: float, seed: int, /) -> list[int]:
        """The same by chance. `setting` is BPE's dropout or Unigram's alpha."""


Encode = Callable[[tuple[str, ...], int], list[list[int]]]
"""From normalized texts and a number of threads to the ids of each text."""


def splitter(rules: UnitRules, words: UserWords | None = None) -> Splitter:
    if words:
        return UserWordSplitter(splitter(rules), rules, words)
    if native_module.is_built():
        from kotok.core.engines import native

        if twin := native.splitter(rules):
            return twin
    return reference.PythonSplitter(rules)


def is_native(splitter: Splitter) -> bool:
    return not isinstance(splitter, reference.PythonSplitter | UserWordSplitter)


def segmenter(model: Model, layout: Layout) -> Segmenter:
    if native_module.is_built():
        from kotok.core.engines import native

        if twin := native.segmenter(model, layout):
            return twin
    return reference.PythonSegmenter(model, layout)


def encoder(normalizer: Chain, splitter: Splitter, segmenter: Segmenter) -> "Encoder | None":
    """Return all stages as one native object, if each has a twin."""
    if not native_module.is_built():
        return None
    from kotok.core.engines import native

    return native.encoder(normalizer, splitter, segmenter)


def joined(splitter: Splitter, segmenter: Segmenter) -> Encode:
    """Run one after the other; if both are native, without Python in between."""
    if isinstance(splitter, UserWordSplitter):
        plain = joined(splitter.plain, segmenter)
        return functools.partial(_encode_with_words, splitter, segmenter, plain)
    if both := encoder(Chain([Identity()]), splitter, segmenter):
        return lambda texts, threads: both.lists(texts, threads, None, None)
    return lambda texts, _: [segmenter.encode(tuple(splitter.split(text))) for text in texts]


def _encode_with_words(
    splitter: UserWordSplitter,
    segmenter: Segmenter,
    plain: Encode,
    texts: tuple[str, ...],
    threads: int,
) -> list[list[int]]:
    """Texts with no user word keep the fast path."""
    matched = [
        segmenter.encode(tuple(units)) if (units := splitter.split_if_matched(text)) else None
        for text in texts
    ]
    others = tuple(text for text, ids in zip(texts, matched, strict=True) if ids is None)
    rows = iter(plain(others, threads))
    return [next(rows) if ids is None else ids for ids in matched]
