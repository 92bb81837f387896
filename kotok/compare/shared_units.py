"""Cuts the test text into units only once for all tokenizers that have the same slow analyzer."""

import copy
import functools
import json
import sys

from kotok.core.engines.reference import PythonPreTokenizerEngine
from kotok.core.own_codec import OwnCodec, unit_rules
from kotok.own_tokenizer import OwnTokenizer
from kotok.stages.base import describe
from kotok.tokenizer import Tokenizer, codec_of


class SharedUnits:
    """Caches the units of one pre-tokenizer, so its tokenizers must come one after another."""

    def __init__(self) -> None:
        self._key = ""
        self._engine: PythonPreTokenizerEngine

    def share_with(self, tokenizer: Tokenizer) -> Tokenizer:
        """Return a tokenizer with the same ids. It uses the cache if it makes units in Python."""
        codec = codec_of(tokenizer)
        if not isinstance(codec, OwnCodec):
            return tokenizer
        engine, parts = codec.pre_tokenizer_engine, codec.parts
        if not isinstance(engine, PythonPreTokenizerEngine):
            return tokenizer
        stages = [describe(stage) for stage in (*parts.normalizer.stages, parts.pre_tokenizer)]
        key = json.dumps([parts.layout.spaces, unit_rules(parts).spans_spaces, stages])
        if key != self._key:
            self._key, self._engine = key, _with_cache(engine)
        return OwnTokenizer(parts, self._engine)


def _with_cache(engine: PythonPreTokenizerEngine) -> PythonPreTokenizerEngine:
    @functools.cache
    def split(text: str) -> list[str]:
        return list(map(sys.intern, engine.split(text)))  # equal units share their memory

    caching_engine = copy.copy(engine)
    caching_engine.split = split
    return caching_engine
