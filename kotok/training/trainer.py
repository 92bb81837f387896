"""The steps of training, which `Pipeline.train`, `count` and `kotok compare` share."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from itertools import filterfalse, islice

from kotok import learners, models, pre_tokenizers
from kotok._util.progress import stopwatch
from kotok._util.stored_counts import StoredCounts
from kotok.core.file_format import Parts
from kotok.core.standalone import record_piece_counts
from kotok.core.user_word_pieces import add_word_pieces
from kotok.corpus import Reader
from kotok.errors import KotokError, warn
from kotok.learners.byte_bpe import SingleBytesLearner
from kotok.learners.piece_rules import NO_RULES, PieceRules, SteeredConstraints
from kotok.normalizers import Normalizer
from kotok.normalizers.chain import Chain
from kotok.own_tokenizer import OwnTokenizer
from kotok.pre_tokenizers.morphemes import MorphemePreTokenizer
from kotok.pre_tokenizers.phrases import PhrasePreTokenizer
from kotok.stages.layout import Layout
from kotok.strategies import registry
from kotok.strategies.parsing import Stages
from kotok.text.compounds import count_whole_runs
from kotok.training.compounds import needs_compounds
from kotok.training.counting.learner_input import LearnerInput, count_for_learner, count_phrases
from kotok.training.counting.resources import Resources
from kotok.training.counting.unit_counter import UnitCounter
from kotok.training.steering import piece_texts, rules_record
from kotok.user_words.argument import GivenWords, checked_words
from kotok.user_words.entries import UserWords

_BYTE_LEVEL_LEARNERS = (learners.ByteBpeLearner, learners.MorphBpeLearner)
_MIXES_SCRIPTS = (pre_tokenizers.Regex, pre_tokenizers.Gpt, PhrasePreTokenizer)
_UNITS_IN_MEMORY = 200_000


@dataclass(frozen=True)
class Trainer:
    """Stages and a layout that can work together, and the steps that train a tokenizer of them."""

    normalizer: Chain
    pre_tokenizer: pre_tokenizers.PreTokenizer
    learner: learners.Learner
    layout: Layout
    compounds: bool = False

    def __post_init__(self) -> None:
        is_byte = isinstance(self.pre_tokenizer, pre_tokenizers.Byte)
        if not (is_byte or isinstance(self.learner, _BYTE_LEVEL_LEARNERS)):
            return
        stage = "byte" if is_byte else self.learner.name
        if not self.layout.byte_fallback:
            choices = "syllable, eojeol, mecab" if is_byte else "bpe, unigram, wordpiece"
            raise KotokError(
                f"{stage} is made of bytes, so no text is unknown to it; keep byte fallback, or "
                f"use another stage such as: {choices}"
            )
        for token in self.layout.special_tokens:
            if len(token.encode()) == 1:
                raise KotokError(f"special token {token!r} is a piece of {stage}; rename it")

    @classmethod
    def for_stages(cls, stages: Stages, layout: Layout, compounds: bool = False) -> "Trainer":
        layout = layout_after(stages.pre_tokenizer, layout)
        return cls(checked_chain(stages), stages.pre_tokenizer, stages.learner, layout, compounds)

    def unit_counter(self, user_words: GivenWords | None = None) -> UnitCounter:
        reserved = learners.Constraints(self.layout).reserved_spellings
        words = checked_words(user_words, self.normalizer.normalize, reserved)
        for_morphbpe = isinstance(self.learner, learners.MorphBpeLearner)
        return UnitCounter(
            self.normalizer, self.pre_tokenizer, words, for_morphbpe, self._joins_nouns
        )

    @property
    def _joins_nouns(self) -> bool:
        is_morphbpe = isinstance(self.learner, learners.MorphBpeLearner)
        return self.compounds and needs_compounds(self.pre_tokenizer, is_morphbpe)

    @property
    def spans_spaces(self) -> bool:
        """Whether a piece may hold several eojeols."""
        if isinstance(self.learner, learners.MorphBpeLearner):
            return isinstance(self.pre_tokenizer, pre_tokenizers.GptPhrases)
        is_bpe = type(self.learner) is learners.BpeLearner
        return is_bpe and self.layout.folds and isinstance(self.pre_tokenizer, PhrasePreTokenizer)

    def count(self, reader: Reader, counter: UnitCounter, resources: Resources) -> LearnerInput:
        layout, words, spans_spaces = self.layout, counter.words, self.spans_spaces
        if spans_spaces and isinstance(self.learner, learners.BpeLearner):
            return count_phrases(reader, counter, resources, layout, words)
        factor = learner_memory_factor(self.normalizer, self.learner.name, spans_spaces)
        return count_for_learner(reader, counter, resources, layout, factor, words, spans_spaces)

    def learn(
        self,
        learner_input: LearnerInput,
        progress: bool,
        words: UserWords,
        word_units: list[str],
        rules: PieceRules = NO_RULES,
        sample_chars: int | None = None,
    ) -> OwnTokenizer:
        """Learn the model, and make each of `word_units` one token."""
        normalizer, pre_tokenizer = self.normalizer, self.pre_tokenizer
        learner, layout = self.learner, self.layout
        counts, record = learner_input
        if isinstance(pre_tokenizer, pre_tokenizers.Byte):
            learner = SingleBytesLearner(learner.vocab_size)
        if word_units:  # the parts of a user word need no pieces
            user_units = set(word_units)
            rows = (row for row in counts.items() if row[0] not in user_units)
            counts = StoredCounts(rows) if isinstance(counts, StoredCounts) else dict(rows)
        constraints = constraints_for(normalizer, pre_tokenizer, layout, self.spans_spaces, rules)
        if self._joins_nouns:
            counts, constraints = count_whole_runs(counts), replace(constraints, mix_scripts=True)
        constraints = replace(constraints, sample_chars=sample_chars)
        with stopwatch(f"Learning from {len(counts):,} distinct units", progress):
            model = learner.learn(counts, constraints)
        registry.check_stage(model, models.Model)
        _check_follows_rules(learner, model, rules)
        if word_units:
            max_pieces = learner.vocab_size - layout.fixed_ids
            model = add_word_pieces(model, word_units, max_pieces, layout.fixed_ids)
        training = {**learner.settings(), **rules_record(rules), **record}
        parts = Parts(normalizer, pre_tokenizer, model, layout, training, words)
        if self._joins_nouns:
            parts = parts._replace(compounds_from=0)
        try:
            tokenizer = OwnTokenizer(_with_piece_counts(parts, learner_input.counts))
        except ValueError as error:
            message = f"{learner!r} made a model in which {error}; see Constraints"
            raise KotokError(message) from None
        if tokenizer.vocab_size < learner.vocab_size:
            warn(self._why_smaller(tokenizer.vocab_size, rules))
        return tokenizer

    def _why_smaller(self, size: int, rules: PieceRules) -> str:
        if isinstance(self.pre_tokenizer, pre_tokenizers.Byte):
            return (
                f"byte makes each byte a token, so the vocabulary has {size:,} ids; "
                f"ask for byte-{size}, or to merge the bytes, train eojeol+bbpe"
            )
        min_count = self.learner.min_count
        rare = f"fewer than {min_count:,} times" if min_count > 2 else "once"
        fixes = ["add text"]
        if min_count > 2:
            fixes.append("lower min_count")
        if rules.restricts_text:
            fixes.append("loosen forbid or digits")
        return (
            f"the corpus is too small for {self.learner.vocab_size:,} ids, so the vocabulary "
            f"has {size:,}; no piece is learned from a string seen {rare}, so {', '.join(fixes)}, "
            "or ask for a smaller size"
        )


def _with_piece_counts(parts: Parts, counts: Mapping[str, int]) -> Parts:
    if not isinstance(counts, StoredCounts):
        return record_piece_counts(parts, counts)
    rows = counts.items()
    while batch := dict(islice(rows, _UNITS_IN_MEMORY)):
        parts = record_piece_counts(parts, batch, base=parts)
    return parts


def _check_follows_rules(learner: learners.Learner, model: models.Model, rules: PieceRules) -> None:
    """kotok's learners follow the rules. A user's own learner may not."""
    for piece in filterfalse(rules.allows, piece_texts(model)):
        option = "forbid" if rules.forbids(piece) else "digits"
        raise KotokError(
            f"the learner {learner.name} does not follow {option}; leave {option} out, or make "
            "the learner pass its pieces through Constraints.allowed_pieces"
        )


def layout_after(pre_tokenizer: pre_tokenizers.PreTokenizer, layout: Layout) -> Layout:
    """Return the layout that a caller asked for, as it is with this pre-tokenizer."""
    if not isinstance(pre_tokenizer, pre_tokenizers.Gpt):
        return layout
    if layout.spaces == "token":
        raise KotokError(
            f"the pattern of {pre_tokenizer.name} joins a space to the word after it, so spaces "
            "cannot be tokens; leave the spaces option out, or use regex"
        )
    return replace(layout, spaces="pattern")


def checked_chain(stages: Stages) -> Chain:
    """Check that the stages can be saved and can work together, and join the normalizers."""
    normalizers, pre_tokenizer, learner = stages
    for stage in normalizers:
        registry.check_stage(stage, Normalizer)
    registry.check_stage(pre_tokenizer, pre_tokenizers.PreTokenizer)
    registry.check_stage(learner, learners.Learner)
    chain = Chain(normalizers)
    decomposer = chain.decomposer
    if decomposer and decomposer.content_only and not _gives_tags(type(pre_tokenizer)):
        choices = [name for name, stage in pre_tokenizers.BY_NAME.items() if _gives_tags(stage)]
        raise KotokError(
            f"the normalizer jamo-content needs parts of speech, which {pre_tokenizer.name} "
            f"does not give; use jamo, or choose from: {', '.join(choices)}"
        )
    return chain


def _gives_tags(stage: type[pre_tokenizers.PreTokenizer]) -> bool:
    return issubclass(stage, MorphemePreTokenizer) and not issubclass(stage, PhrasePreTokenizer)


def constraints_for(
    normalizer: Chain,
    pre_tokenizer: pre_tokenizers.PreTokenizer,
    layout: Layout,
    spans_spaces: bool = False,
    rules: PieceRules = NO_RULES,
) -> SteeredConstraints:
    return SteeredConstraints(
        layout,
        decomposed=normalizer.decomposer is not None,
        mix_scripts=isinstance(pre_tokenizer, _MIXES_SCRIPTS),
        spans_spaces=spans_spaces,
        from_corpus=True,
        rules=rules,
    )


def learner_memory_factor(normalizer: Chain, model_name: str, spans_spaces: bool = False) -> float:
    """Return about how many times the memory of plain BPE a learner needs for each character."""
    factor: float = 3 if model_name in ("bbpe", "wordpiece") else 1
    if model_name == "morphbpe" and spans_spaces:
        factor = 0.4  # it holds phrases as tokens, not as bytes
    return 3 * factor if normalizer.decomposer else factor
