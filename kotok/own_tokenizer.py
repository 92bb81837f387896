"""The tokenizers that kotok trained, and how they are saved and rebuilt."""

import os
import reprlib
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any

from kotok._util.arguments import check_whole_number
from kotok._util.texts import check_str, check_text
from kotok.core import file_format, sampling, standalone
from kotok.core.codec import add_special_ids
from kotok.core.engines.base import PreTokenizerEngine
from kotok.core.engines.reference import PythonModelEngine
from kotok.core.file_format import Parts
from kotok.core.own_codec import OwnCodec
from kotok.errors import KotokError, warn
from kotok.models import (
    Bpe,
    ByteBpe,
    FewestTokens,
    MorphBpe,
    Unigram,
    WholeUnits,
    WordPiece,
    editing,
)
from kotok.normalizers import NFD, Jamo
from kotok.pre_tokenizers import Kiwi
from kotok.stages.layout import first_piece_id, shrunk_layout
from kotok.tokenizer import Tokenizer, codec_of, remember_inputs

# A module that only some methods need is imported inside them, which keeps start-up quick.
if TYPE_CHECKING:
    from kotok.core.agreement import Agreement
    from kotok.corpus import Source
    from kotok.streaming.stream import StreamDecoder

# A tokenizer file holds the ids of these texts. Loading encodes them again, to detect any change.
_SAMPLE_TEXTS = (
    "학교에서도 친구를 만날 수 있었다.",
    "아버지가방에들어가신다  2024년\tGPT-4는 뷁🍜 \u1100\u1161\n",
)
_MAX_NBEST = 10_000


class OwnTokenizer(Tokenizer):
    """A tokenizer that kotok trained. `kotok.Tokenizer` describes its methods.

    Example:
        >>> tok = kotok.train(["학교에서 만났다", "학교에 간다"] * 2, "mecab+bpe-296")
        >>> tok.tokenize("학교에")
        ['▁학교', '에']
    """

    _codec: OwnCodec

    def __init__(
        self,
        parts: Parts,
        shared_engine: PreTokenizerEngine | None = None,
        parent: Tokenizer | None = None,
    ) -> None:
        """If this is a standalone form, `parent` is the tokenizer that it was made from."""
        super().__init__(OwnCodec(parts, shared_engine))
        self._parts = parts
        self._parent: Tokenizer | bytes | None = parent
        """After unpickling, the parent stays a pickle until it is needed."""

    @property
    def user_words(self) -> tuple[str, ...]:
        return tuple(self._parts.user_words)

    def normalize(self, text: str) -> str:
        check_text(text)
        return self._codec.normalize(text)

    def decode(self, ids: Iterable[int], *, keep_special: bool = False) -> str:
        # The native module checks a plain list of ids itself. For anything else it returns None.
        text = self._codec.token_bytes.decode_natively(ids, keep_special)
        if text is None:
            return super().decode(ids, keep_special=keep_special)
        return self._codec.recompose(text)

    def sample(
        self,
        text: str,
        *,
        seed: int | None = None,
        dropout: float | None = None,
        alpha: float | None = None,
        bos: str | None = None,
        eos: str | None = None,
    ) -> list[int]:
        setting = sampling.checked_setting(self._parts.model, self._codec.name, dropout, alpha)
        check_str(text)
        try:
            ids = self._codec.sample(text, setting, seed)
        except UnicodeError:
            check_text(text)
            raise
        if bos is None and eos is None:
            return ids
        return add_special_ids(ids, *self._special_ids(bos, eos))

    def nbest(self, text: str, n: int) -> list[list[int]]:
        model = self._parts.model
        if not isinstance(model, Unigram):
            raise KotokError(
                f"{self._codec.name} has no scores to rank by; use a unigram tokenizer, or `sample`"
            )
        n = check_whole_number("n", n, 1, _MAX_NBEST)
        segmentations = model.nbest(self._codec.units(self.normalize(text)), n)
        return list(map(PythonModelEngine(model, self._parts.layout).ids_of, segmentations))

    def shrink(self, vocab_size: int) -> "OwnTokenizer":
        model, layout = self._parts.model, self._parts.layout
        if type(model) not in (Bpe, ByteBpe, MorphBpe, FewestTokens, WordPiece, WholeUnits):
            raise KotokError(
                f"the pieces of {self._codec.name} are not ranked, so its vocabulary cannot be "
                "cut; train the smaller size, or use one of: bpe, bbpe, morphbpe, wordpiece, "
                "whole units"
            )
        min_size = first_piece_id(layout) + editing.required_piece_count(model)
        vocab_size = check_whole_number("the new size", vocab_size, min_size, self.vocab_size)
        layout = shrunk_layout(layout, vocab_size)
        smaller = editing.truncate(model, vocab_size - layout.fixed_ids)
        training = {**self._parts.training, "shrunk_to": vocab_size}
        parts = self._parts._replace(model=smaller, layout=layout, training=training)
        if (parts.compounds_from or 0) >= len(smaller.pieces):
            parts = parts._replace(compounds_from=None)
        shrunk = OwnTokenizer(standalone.record_piece_counts(parts, {}, self._parts))
        remember_inputs(shrunk, self._inputs)
        return shrunk

    def standalone(self) -> "OwnTokenizer":
        if not standalone.needs_analyzer(self._parts):
            return self
        form = OwnTokenizer(standalone.standalone_parts(self._parts, self._codec.name), parent=self)
        remember_inputs(form, self._inputs)
        return form

    def agreement(self, texts: "Source", other: Tokenizer | None = None) -> "Agreement":
        from kotok.core.agreement import agreement
        from kotok.corpus import read_corpus

        other = self._loaded_parent() if other is None else other
        pieces = self._codec.vocabulary.pieces
        if not (isinstance(other, Tokenizer) and codec_of(other).vocabulary.pieces == pieces):
            raise KotokError(
                f"{self._codec.name} can be compared only with a tokenizer that has the same "
                "ids; give its parent or its standalone form as `other`, or use `kotok compare`"
            )
        return agreement(self.align, other.align, read_corpus(texts))

    def save(self, path: str | os.PathLike[str]) -> None:
        from kotok._util.atomic_write import check_writable, write_atomically
        from kotok._util.overwriting import check_outputs

        check_writable(path)
        check_outputs([path], self._inputs)
        write_atomically(path, to_bytes(self))

    def __reduce__(self) -> tuple[Any, ...]:
        import pickle

        from kotok.strategies.registry import importable_classes

        stages = (*self._parts.normalizer.stages, self._parts.pre_tokenizer, self._parts.model)
        arguments = (to_bytes(self), "the pickled tokenizer", importable_classes(stages))
        if self._parent is None:
            return from_bytes, arguments
        # As bytes, so that a standalone form still opens where its parent's analyzer is missing.
        parent = self._parent if isinstance(self._parent, bytes) else pickle.dumps(self._parent, 4)
        return from_bytes, arguments, {"_parent": parent}

    def _loaded_parent(self) -> Tokenizer | None:
        import pickle

        parent = self._parent
        if isinstance(parent, bytes):
            parent = self._parent = pickle.loads(parent)
        return parent

    def _stream_decoder(self, keep_special: bool) -> "tuple[StreamDecoder, dict[int, str]]":
        from kotok.streaming.from_bytes import ByteDecoder

        decomposer = self._parts.normalizer.decomposer
        if decomposer is None or type(decomposer) in (Jamo, NFD):
            decoder = ByteDecoder(self._codec.token_bytes, decomposer, keep_special)
            return decoder, {} if decomposer else self._whole_texts
        return super()._stream_decoder(keep_special)

    @cached_property
    def _whole_texts(self) -> dict[int, str]:
        from kotok.streaming.from_bytes import whole_texts

        return whole_texts(self._codec.token_bytes)


def parts_of(tokenizer: OwnTokenizer) -> Parts:
    """Return the stages and settings that a tokenizer is made of."""
    return tokenizer._parts  # noqa: SLF001


def to_bytes(tokenizer: OwnTokenizer) -> bytes:
    """Return the content of the tokenizer's file."""
    samples = {text: tokenizer.encode(text) for text in _SAMPLE_TEXTS}
    return file_format.dump(parts_of(tokenizer), samples)


def from_bytes(data: bytes, source: str, user_stages: Sequence[type] = ()) -> OwnTokenizer:
    """Rebuild a saved tokenizer. Pickles name this function, so keep its name and parameters."""
    for stage in user_stages:
        from kotok.strategies.registry import register

        register(stage)
    try:
        parts, samples = file_format.parse(data)
        tokenizer = OwnTokenizer(parts)
        for text, ids in samples.items():
            if tokenizer.encode(text) != ids:
                _report_changed_ids(parts, f"its sample {reprlib.repr(text)} now gets other ids")
    except ValueError as error:
        raise KotokError(
            f"cannot load {source}: it is damaged or was edited ({error}); "
            "copy it again from its source, or train it again"
        ) from None
    except KotokError as error:
        raise KotokError(f"cannot load {source}: {error}") from None
    return tokenizer


def _report_changed_ids(parts: Parts, problem: str) -> None:
    """Warn if Kiwi explains the change, and raise in every other case."""
    from kotok.strategies.registry import is_built_in

    for stage in (*parts.normalizer.stages, parts.pre_tokenizer, parts.model):
        if not is_built_in(type(stage)):
            raise KotokError(f"{problem}; register the same code for {stage.name!r} as when saving")
    if not isinstance(parts.pre_tokenizer, Kiwi):
        raise ValueError(problem)
    warn(f"Kiwi's results vary with the CPU, and this tokenizer was saved on another: {problem}")
