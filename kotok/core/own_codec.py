"""The codec of a tokenizer that kotok trained. It runs the stages through their engines."""

from functools import cached_property
from typing import TYPE_CHECKING

from kotok.core import alignment, engines, sampling
from kotok.core.alignment import Alignment, Encoding
from kotok.core.codec import Codec
from kotok.core.engines.base import PreTokenizerEngine
from kotok.core.file_format import Parts
from kotok.core.token_bytes import TokenBytes
from kotok.core.units import UnitRules
from kotok.core.vocabulary import own_vocabulary
from kotok.models import FewestTokens, WholeUnits
from kotok.normalizers import NFD, Identity, Jamo
from kotok.normalizers.base import own_spans
from kotok.normalizers.chain import Chain
from kotok.pre_tokenizers import Byte
from kotok.pre_tokenizers.phrases import PhrasePreTokenizer
from kotok.text.chunks import WHITE_SPACE

if TYPE_CHECKING:
    from kotok._native import Aligner
    from kotok.core.flat_encoding import FlatEncoding


class OwnCodec(Codec):
    """Encodes, decodes and aligns in the native module where it can, and otherwise in Python."""

    def __init__(self, parts: Parts, shared_engine: PreTokenizerEngine | None = None) -> None:
        """`shared_engine` comes from another tokenizer with the same units, and is reused."""
        normalizer, model, layout = parts.normalizer, parts.model, parts.layout
        vocabulary = own_vocabulary(layout, model)
        super().__init__(_strategy_name(parts, len(vocabulary.pieces)), vocabulary)
        self.parts = parts
        self.normalize = normalizer.normalize
        self.token_bytes = TokenBytes(layout, model)
        engine = shared_engine or engines.for_pre_tokenizer(unit_rules(parts), parts.user_words)
        self.pre_tokenizer_engine = engine
        self.model_engine = engines.for_model(model, layout)
        self.native = engines.native_encoder(normalizer, engine, self.model_engine)
        self.releases_gil = engines.is_native(engine)
        self._encode_normalized = engines.connect(engine, self.model_engine)
        self._unknown_is_unit = isinstance(model, WholeUnits) and not layout.byte_fallback

    def units(self, normalized: str) -> tuple[str, ...]:
        return tuple(self.pre_tokenizer_engine.split(normalized))

    def encode_texts(self, texts: tuple[str, ...], threads: int) -> list[list[int]]:
        return self._encode_normalized(tuple(map(self.normalize, texts)), threads)

    def sample(self, text: str, setting: float, seed: object) -> list[int]:
        """`setting` is BPE's dropout or Unigram's alpha. Raises UnicodeError on a surrogate."""
        normalized = self.native.normalize(text) if self.native else self.normalize(text)
        own_seed = sampling.seed_for(normalized, seed)
        if self.native:
            return self.native.sample(normalized, setting, own_seed)
        return self.model_engine.sample(self.units(normalized), setting, own_seed)

    def encoding_of(self, text: str) -> Encoding:
        if not self._aligner:
            return super().encoding_of(text)
        given = text if self.native else self.normalize(text)
        ids, pieces, offsets, word_ids, may_have_moved = self._aligner.one(given)
        if (may_have_moved or not self.native) and not self._keeps_positions(text):
            _, offsets, word_ids = self.align(text)
        return Encoding(ids, pieces, offsets, word_ids)

    def _align_batch(
        self, texts: tuple[str, ...], threads: int, bos_id: int | None, eos_id: int | None
    ) -> "FlatEncoding":
        from kotok.core.flat_encoding import from_buffers, replace_places

        if not self._aligner:
            return super()._align_batch(texts, threads, bos_id, eos_id)
        given = texts if self.native else tuple(map(self.normalize, texts))
        ids, lengths, offsets, word_ids, marked = self._aligner.flat(given, threads, bos_id, eos_id)
        flat = from_buffers(ids, lengths, offsets, word_ids)
        doubtful = marked if self.native else range(len(texts))
        if moved := [index for index in doubtful if not self._keeps_positions(texts[index])]:
            exact = [self._align_with_special(texts[index], bos_id, eos_id) for index in moved]
            replace_places(flat, moved, exact)
        return flat

    @cached_property
    def _aligner(self) -> "Aligner | None":
        """Finds offsets in the normalized text. It normalizes only if `native` does."""
        stages = (self.pre_tokenizer_engine, self.model_engine)
        encoder = self.native or engines.native_encoder(Chain([Identity()]), *stages)
        # The aligner needs each token's length, and a whole unknown unit has none.
        if not encoder or self._unknown_is_unit:
            return None
        if unit_rules(self.parts).needs_tags:  # a syllable's length then depends on its tag
            return None
        decomposer, token_bytes = self.parts.normalizer.decomposer, self.token_bytes
        if decomposer and type(decomposer) not in (Jamo, NFD):  # its spellings may be too long
            return None
        from kotok._native import Aligner

        return Aligner(
            encoder,
            self.vocabulary.pieces,
            token_bytes.table(keep_special=False),
            decomposer.spellings() if decomposer else {},
            token_bytes.folds,
        )

    def _keeps_positions(self, text: str) -> bool:
        """Whether normalizing only replaces single characters of words, such as capitals."""
        normalized = self.normalize(text)
        if normalized != text and (
            len(normalized) != len(text) or _white_space_of(normalized) != _white_space_of(text)
        ):
            return False
        return self.parts.normalizer.source_spans(text) == own_spans(0, len(text))

    def align(self, text: str) -> Alignment:
        """Align in Python. cpp/token_placer.h is the twin."""
        normalizer, layout = self.parts.normalizer, self.parts.layout
        normalized, spans = self.normalize(text), normalizer.source_spans(text)
        units = self.units(normalized)
        ids = self.model_engine.encode(units)
        char_words = alignment.word_ids_of_characters(text, normalized, spans, layout.folds)
        if layout.folds:  # the space before the first word is not in the caller's string
            normalized, spans = " " + normalized, [(0, 0), *spans]

        extents = list(alignment.token_extents(ids, self.token_bytes, units, self._unknown_is_unit))
        if normalizer.decomposer:
            spellings = normalizer.decomposer.spellings()
            sources = alignment.source_positions(normalized, "".join(units), spellings)
            extents = [(sources[first], sources[last]) for first, last in extents]
        offsets = [(spans[first][0], spans[last][1]) for first, last in extents]
        word_ids = [char_words[_skip_space(normalized, first, last)] for first, last in extents]
        return ids, offsets, word_ids

    def decode(self, ids: list[int], keep_special: bool) -> str:
        return self.recompose(self.token_bytes.decode(ids, keep_special))

    def recompose(self, text: str) -> str:
        decomposer = self.parts.normalizer.decomposer
        return decomposer.recompose(text) if decomposer else text

    def pieces_of(self, ids: list[int]) -> list[str]:
        if self.native:
            return self.native.pick(self.vocabulary.pieces, ids)
        return super().pieces_of(ids)

    def losses(self) -> list[str]:
        losses = [stage.word for stage in self.parts.normalizer.stages if stage.lossy]
        if self.parts.layout.unknown_token:
            losses.append(self.parts.layout.unknown_token)
        return losses


def unit_rules(parts: Parts) -> UnitRules:
    stage, folds = parts.pre_tokenizer, parts.layout.folds
    has_phrases = isinstance(stage, PhrasePreTokenizer) and isinstance(parts.model, FewestTokens)
    return UnitRules(
        stage,
        parts.normalizer.decomposer,
        folds,
        spans_spaces=folds and has_phrases,
        compounds=()
        if parts.compounds_from is None
        else parts.model.pieces[parts.compounds_from :],
    )


def _strategy_name(parts: Parts, size: int) -> str:
    words = [*parts.normalizer.words, parts.pre_tokenizer.word]
    if type(parts.model) is not WholeUnits and type(parts.pre_tokenizer) is not Byte:
        words.append(parts.model.word)
    if words[-2:] == ["jamo", "syllable"]:
        words.pop()
    size_word = f"{size // 1000}k" if size % 1000 == 0 else str(size)
    return f"{'+'.join(words)}-{size_word}"


def _white_space_of(text: str) -> list[tuple[int, str]]:
    return [(position, char) for position, char in enumerate(text) if char in WHITE_SPACE]


def _skip_space(text: str, first: int, last: int) -> int:
    """Return where a token starts, after any white space. That character decides its word id."""
    return next((i for i in range(first, last + 1) if not text[i].isspace()), first)
