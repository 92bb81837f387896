"""The codec of a tokenizer that kotok trained. It runs the stages through their engines."""

from kotok.core import alignment, engines
from kotok.core.codec import Alignment, Codec
from kotok.core.engines.base import PreTokenizerEngine
from kotok.core.file_format import Parts
from kotok.core.token_bytes import TokenBytes
from kotok.core.units import UnitRules
from kotok.core.vocabulary import own_vocabulary
from kotok.models import FewestTokens, WholeUnits
from kotok.normalizers.base import own_spans
from kotok.normalizers.chain import Chain
from kotok.pre_tokenizers.phrases import PhrasePreTokenizer
from kotok.strategies.naming import strategy_name


class OwnCodec(Codec):
    def __init__(self, parts: Parts, shared_engine: PreTokenizerEngine | None = None) -> None:
        """`shared_engine` is that of another tokenizer with the same units, to share its work."""
        normalizer, pre_tokenizer, model, layout, _, words = parts
        vocabulary = own_vocabulary(layout, model)
        name = strategy_name(normalizer, pre_tokenizer, model, len(vocabulary.pieces))
        super().__init__(name, vocabulary)
        self.parts = parts
        self.normalize = normalizer.normalize
        self.token_bytes = TokenBytes(layout, model)
        engine = shared_engine or engines.for_pre_tokenizer(unit_rules(parts), words)
        self.pre_tokenizer_engine = engine
        self.model_engine = engines.for_model(model, layout)
        self.native = engines.encoder(normalizer, engine, self.model_engine)
        self.releases_gil = engines.is_native(engine)
        self._encode_normalized = engines.joined(engine, self.model_engine)
        self._unknown_is_unit = isinstance(model, WholeUnits) and not layout.byte_fallback
        # The native module finds offsets only where tokens spell the text character by character.
        self._aligner = None if normalizer.decomposer or self._unknown_is_unit else self.native

    def units(self, normalized: str) -> tuple[str, ...]:
        return tuple(self.pre_tokenizer_engine.split(normalized))

    def encode_texts(self, texts: tuple[str, ...], threads: int) -> list[list[int]]:
        return self._encode_normalized(tuple(map(self.normalize, texts)), threads)

    def align(self, text: str) -> Alignment:
        if (encoder := self._aligner) and (texts := self.token_bytes.native_texts):
            normalized = encoder.normalize(text)
            if normalized is text or _keeps_places(self.parts.normalizer, text):
                ids = encoder.one(normalized)
                return ids, *texts.place(ids, normalized, self.token_bytes.folds)
        return self.align_in_python(text)

    def align_in_python(self, text: str) -> Alignment:
        normalizer, _, _, layout, *_ = self.parts
        normalized, spans = self.normalize(text), normalizer.source_spans(text)
        units = self.units(normalized)
        ids = self.model_engine.encode(units)
        words = alignment.word_ids_of_characters(text, normalized, spans, layout.folds)
        if layout.folds:  # the space before the first word is not in the caller's string
            normalized, spans = " " + normalized, [(0, 0), *spans]

        extents = list(alignment.token_extents(ids, self.token_bytes, units, self._unknown_is_unit))
        if normalizer.decomposer:
            spellings = normalizer.decomposer.spellings()
            owners = alignment.spelling_owners(normalized, "".join(units), spellings)
            extents = [(owners[first], owners[last]) for first, last in extents]
        offsets = [(spans[first][0], spans[last][1]) for first, last in extents]
        word_ids = [words[_first_ink(normalized, *extent)] for extent in extents]
        return ids, offsets, word_ids

    def decode(self, ids: list[int], keep_special: bool) -> str:
        return self.recomposed(self.token_bytes.spell(ids, keep_special))

    def recomposed(self, spelled: str) -> str:
        decomposer = self.parts.normalizer.decomposer
        return decomposer.recompose(spelled) if decomposer else spelled

    def pieces_of(self, ids: list[int]) -> list[str]:
        if self.native:
            return self.native.pick(self.vocabulary.pieces, ids)
        return super().pieces_of(ids)

    def losses(self) -> list[str]:
        unknown = self.parts.layout.unknown_token
        words = [stage.word for stage in self.parts.normalizer.stages if stage.lossy]
        return [*words, unknown] if unknown else words


def unit_rules(parts: Parts) -> UnitRules:
    stage, folds = parts.pre_tokenizer, parts.layout.folds
    spans = (
        folds and isinstance(stage, PhrasePreTokenizer) and isinstance(parts.model, FewestTokens)
    )
    return UnitRules(stage, parts.normalizer.decomposer, folds, spans_spaces=spans)


def _keeps_places(normalizer: Chain, text: str) -> bool:
    """Whether it only swaps single characters, as NFC does with compatibility Hanja."""
    return normalizer.source_spans(text) == own_spans(0, len(text))


def _first_ink(text: str, first: int, last: int) -> int:
    """Skip a folded space. A token that spans eojeols belongs to the first of them."""
    return first + (text[first] == " " and first < last and not text[first + 1].isspace())
