"""A tokenizer that kotok trained."""

import os
import reprlib
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any

from kotok._util.arguments import check_whole_number
from kotok._util.texts import check_text
from kotok.core import alignment, engines, file_format, standalone
from kotok.core.engines.reference import PythonSegmenter
from kotok.core.units import UnitRules
from kotok.core.vocabulary import Vocabulary
from kotok.errors import KotokError, warn
from kotok.models import Bpe, ByteBpe, FewestTokens, Unigram, WholeUnits, WordPiece
from kotok.normalizers.base import own_spans
from kotok.normalizers.chain import Chain
from kotok.pre_tokenizers import Kiwi
from kotok.pre_tokenizers.phrases import PhraseCutter
from kotok.strategies.naming import strategy_name
from kotok.tokenizer import Tokenizer

# What only some methods need is imported in them, so that the first ids come soon.
if TYPE_CHECKING:
    from kotok.core.agreement import Agreement
    from kotok.corpus import Source

# Saved with their ids and encoded again on loading, to catch whatever would change the ids.
_SAMPLE_TEXTS = (
    "학교에서도 친구를 만날 수 있었다.",
    "아버지가방에들어가신다  2024년\tGPT-4는 뷁🍜 \u1100\u1161\n",
)
_MAX_NBEST = 10_000

Aligned = tuple[list[int], list[tuple[int, int]], list[int | None]]


class OwnTokenizer(Tokenizer):
    _parent: Tokenizer | None = None

    def __init__(self, parts: file_format.Parts, splitter: engines.Splitter | None = None) -> None:
        """`splitter` is that of another tokenizer with the same units, to share its work."""
        normalizer, pre_tokenizer, model, layout, _, words = self._parts = parts
        self._normalize = normalizer.normalize
        self._vocabulary = Vocabulary(layout, model)
        self._special_tokens = layout.special_tokens
        self._pieces, self._ids = self._vocabulary.pieces, self._vocabulary.ids
        self._unknown_id = layout.unknown_id
        self._falls_back_to_bytes = layout.byte_fallback and not isinstance(model, ByteBpe)
        self._name = strategy_name(normalizer, pre_tokenizer, model, self.vocab_size)
        self._splitter = splitter or engines.splitter(unit_rules(parts), words)
        self._segmenter = engines.segmenter(model, layout)
        self._encode_normalized = engines.joined(self._splitter, self._segmenter)
        self._encoder = engines.encoder(normalizer, self._splitter, self._segmenter)
        self._unknown_is_unit = isinstance(model, WholeUnits) and not layout.byte_fallback
        # The module places tokens only where they spell the text character by character.
        self._aligner = None if normalizer.decomposer or self._unknown_is_unit else self._encoder

    @property
    def user_words(self) -> tuple[str, ...]:
        return tuple(self._parts.user_words)

    def normalize(self, text: str) -> str:
        check_text(text)
        return self._normalize(text)

    def decode(self, ids: Iterable[int], *, keep_special: bool = False) -> str:
        # The module checks a plain list of ids as it goes.
        spelled = self._vocabulary.spell_natively(ids, keep_special)
        if spelled is None:
            return super().decode(ids, keep_special=keep_special)
        return self._recomposed(spelled)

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
        from kotok.core import sampling

        setting = sampling.checked_setting(self._parts.model, self._name, dropout, alpha)
        normalized = self.normalize(text)
        units = tuple(self._splitter.split(normalized))
        ids = self._segmenter.sample(units, setting, sampling.seed_for(normalized, seed))
        return self._special_ids(bos) + ids + self._special_ids(eos)

    def nbest(self, text: str, n: int) -> list[list[int]]:
        model = self._parts.model
        if not isinstance(model, Unigram):
            raise KotokError(
                f"{self._name} has no scores to rank by; use a unigram tokenizer, or sample"
            )
        check_whole_number("n", n, 1, _MAX_NBEST)
        ways = model.nbest(self._splitter.split(self.normalize(text)), n)
        return list(map(PythonSegmenter(model, self._parts.layout).ids_of, ways))

    def shrink(self, vocab_size: int) -> "OwnTokenizer":
        model, fixed_ids = self._parts.model, self._parts.layout.fixed_ids
        if type(model) not in (Bpe, ByteBpe, FewestTokens, WordPiece, WholeUnits):
            raise KotokError(
                f"the pieces of {self._name} are not in order of merit, so it cannot be cut; train "
                "the smaller size, or use one of: bpe, bbpe, wordpiece, whole units"
            )
        least = fixed_ids + model._fewest_pieces()
        check_whole_number("the new size", vocab_size, least, self.vocab_size)
        smaller = model._first(vocab_size - fixed_ids)
        training = {**self._parts.training, "shrunk_to": vocab_size}
        parts = self._parts._replace(model=smaller, training=training)
        return OwnTokenizer(standalone.with_piece_counts(parts, {}, self._parts))

    def standalone(self) -> "OwnTokenizer":
        if not standalone.needs_analyzer(self._parts):
            return self
        form = OwnTokenizer(standalone.standalone_parts(self._parts, self._name))
        form._parent = self
        return form

    def agreement(self, texts: "Source", other: Tokenizer | None = None) -> "Agreement":
        from kotok.core.agreement import agreement
        from kotok.corpus import read_corpus

        other = self._parent if other is None else other
        if not (isinstance(other, Tokenizer) and other._pieces == self._pieces):
            raise KotokError(
                f"{self._name} can be compared only with a tokenizer that has the same ids; give "
                "its parent or its standalone form as `other`, or use `kotok compare`"
            )
        return agreement(self.align, other.align, read_corpus(texts))

    def save(self, path: str | os.PathLike[str]) -> None:
        from kotok._util.atomic_write import write_atomically

        write_atomically(path, self._to_bytes())

    def __reduce__(self) -> tuple[Any, ...]:
        from kotok.strategies.registry import importable

        stages = (*self._parts.normalizer.stages, self._parts.pre_tokenizer, self._parts.model)
        return from_bytes, (self._to_bytes(), "the pickled tokenizer", importable(stages))

    def _encode(self, texts: tuple[str, ...], threads: int) -> list[list[int]]:
        return self._encode_normalized(tuple(map(self._normalize, texts)), threads)

    def _align(self, text: str) -> Aligned:
        if (encoder := self._aligner) and (texts := self._vocabulary.native_texts):
            normalized = encoder.normalize(text)
            if normalized is text or _keeps_places(self._parts.normalizer, text):
                ids = encoder.one(normalized)
                return ids, *texts.place(ids, normalized, self._vocabulary.folds)
        return self._align_in_python(text)

    def _align_in_python(self, text: str) -> Aligned:
        normalizer, _, _, layout, *_ = self._parts
        normalized, spans = self._normalize(text), normalizer.source_spans(text)
        units = tuple(self._splitter.split(normalized))
        ids = self._segmenter.encode(units)
        words = alignment.word_ids_of_characters(text, normalized, spans, layout.folds)
        if layout.folds:  # the space before the first word is not in the caller's string
            normalized, spans = " " + normalized, [(0, 0), *spans]

        extents = list(alignment.token_extents(ids, self._vocabulary, units, self._unknown_is_unit))
        if normalizer.decomposer:
            spellings = normalizer.decomposer.spellings()
            owners = alignment.spelling_owners(normalized, "".join(units), spellings)
            extents = [(owners[first], owners[last]) for first, last in extents]
        offsets = [(spans[first][0], spans[last][1]) for first, last in extents]
        word_ids = [words[_first_ink(normalized, *extent)] for extent in extents]
        return ids, offsets, word_ids

    def _decode(self, ids: list[int], keep_special: bool) -> str:
        return self._recomposed(self._vocabulary.spell(ids, keep_special))

    def _recomposed(self, spelled: str) -> str:
        decomposer = self._parts.normalizer.decomposer
        return decomposer.recompose(spelled) if decomposer else spelled

    def _pieces_of(self, ids: list[int]) -> list[str]:
        if self._encoder:
            return self._encoder.pick(self._vocabulary.pieces, ids)
        return super()._pieces_of(ids)

    def _losses(self) -> list[str]:
        unknown = self._parts.layout.unknown_token
        words = [stage.word for stage in self._parts.normalizer.stages if stage.lossy]
        return [*words, unknown] if unknown else words

    def _to_bytes(self) -> bytes:
        return file_format.dump(self._parts, {text: self.encode(text) for text in _SAMPLE_TEXTS})


def unit_rules(parts: file_format.Parts) -> UnitRules:
    stage, folds = parts.pre_tokenizer, parts.layout.folds
    spans = folds and isinstance(stage, PhraseCutter) and isinstance(parts.model, FewestTokens)
    return UnitRules(stage, parts.normalizer.decomposer, folds, spans_spaces=spans)


def _keeps_places(normalizer: Chain, text: str) -> bool:
    """Whether it only swaps single characters, as NFC does with compatibility Hanja."""
    return normalizer.source_spans(text) == own_spans(0, len(text))


def _first_ink(text: str, first: int, last: int) -> int:
    """Skip a folded space. A token that spans eojeols belongs to the first of them."""
    return first + (text[first] == " " and first < last and not text[first + 1].isspace())


def from_bytes(data: bytes, source: str, user_stages: Sequence[type] = ()) -> OwnTokenizer:
    """Rebuild a saved tokenizer. Pickles name this function, so it must stay here as it is."""
    for stage in user_stages:
        from kotok.strategies.registry import register

        register(stage)
    try:
        parts, samples = file_format.parse(data)
        tokenizer = OwnTokenizer(parts)
        for text, ids in samples.items():
            if tokenizer.encode(text) != ids:
                _report_other_ids(parts, f"its sample {reprlib.repr(text)} now gets other ids")
    except ValueError as error:
        raise KotokError(
            f"cannot load {source}: it is damaged or was edited ({error}); "
            "copy it again from its source, or train it again"
        ) from None
    except KotokError as error:
        raise KotokError(f"cannot load {source}: {error}") from None
    return tokenizer


def _report_other_ids(parts: file_format.Parts, problem: str) -> None:
    from kotok.strategies.registry import is_built_in

    stages = (*parts.normalizer.stages, parts.pre_tokenizer, parts.model)
    if own := [stage.name for stage in stages if not is_built_in(type(stage))]:
        raise KotokError(f"{problem}; register the very code of {own[0]!r} that it was saved with")
    if not isinstance(parts.pre_tokenizer, Kiwi):
        raise ValueError(problem)
    warn(f"Kiwi's results vary with the CPU, and this tokenizer was saved on another: {problem}")
