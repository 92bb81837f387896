"""Analyzes a text once for each pre-tokenizer, whatever the models, sizes, spaces and jamo."""

import copy
import json
import sys
from collections.abc import Callable, Mapping

from kotok._util.store import Store
from kotok.compare.inputs.texts import Texts
from kotok.core.engines.reference import PythonPreTokenizerEngine
from kotok.core.own_codec import OwnCodec, unit_rules
from kotok.corpus import Corpus, Reader
from kotok.own_tokenizer import OwnTokenizer
from kotok.stages.base import describe
from kotok.stages.layout import Layout
from kotok.tokenizer import Tokenizer, codec_of
from kotok.training.counting.learnable import Learnable
from kotok.training.counting.resources import Resources
from kotok.training.counting.run import count_corpus
from kotok.training.counting.unit_counter import UnitCounter


class TrainingCounts:
    """Holds the counts of one analysis at a time, since they can take a gigabyte."""

    def __init__(
        self, texts: Texts, store: Store, threads: int, tell: Callable[[str], None]
    ) -> None:
        self._texts, self._store, self._threads, self._tell = texts, store, threads, tell
        self._description: object = None
        self._counts: Mapping[str, int] = {}

    def of(self, counter: UnitCounter, layout: Layout, spans_spaces: bool) -> Learnable:
        if counter.description != self._description:
            self._description, self._counts = None, {}
            key = ["counts", self._texts.train, counter.description]
            self._counts = self._store.json(key, lambda: self._count(counter))
            self._description = counter.description
        return Learnable.of(counter.as_the_model_sees(self._counts, layout, spans_spaces))

    def _count(self, counter: UnitCounter) -> Mapping[str, int]:
        self._tell(f"Analyzing the training text with {counter.pre_tokenizer.word}")
        reader = Reader(Corpus(self._texts.train_lines(), format="text"))
        return count_corpus(reader, counter, Resources(self._threads)).take(1)


class SharedUnits:
    """Lets tokenizers with one slow analyzer share its work, if they come one after another."""

    def __init__(self) -> None:
        self._key = ""
        self._engine: PythonPreTokenizerEngine

    def shared(self, tokenizer: Tokenizer) -> Tokenizer:
        codec = codec_of(tokenizer)
        if not isinstance(codec, OwnCodec):
            return tokenizer
        engine = codec.pre_tokenizer_engine
        if not isinstance(engine, PythonPreTokenizerEngine):
            return tokenizer
        normalizer, pre_tokenizer, _, layout, *_ = parts = codec.parts
        stages = list(map(describe, (*normalizer.stages, pre_tokenizer)))
        key = json.dumps([layout.spaces, unit_rules(parts).spans_spaces, stages])
        if key != self._key:
            self._key, self._engine = key, _remembering(engine)
        return OwnTokenizer(parts, self._engine)


def _remembering(engine: PythonPreTokenizerEngine) -> PythonPreTokenizerEngine:
    known: dict[str, list[str]] = {}

    def split(text: str) -> list[str]:
        if text not in known:
            known[text] = list(map(sys.intern, engine.split(text)))
        return known[text]

    twin = copy.copy(engine)
    twin.split = split
    return twin
