"""Training: corpus -> normalizer -> pre-tokenizer -> unit counts -> learner -> model."""

import os
from collections.abc import Iterable, Sequence
from typing import cast

from kotok import learners, models, pre_tokenizers
from kotok._util.arguments import check_flag
from kotok._util.progress import stopwatch
from kotok.core.file_format import Parts
from kotok.core.standalone import with_piece_counts
from kotok.core.user_words.entries import GivenWords, UserWords, checked_words
from kotok.core.user_words.pieces import with_words, word_units
from kotok.corpus import Reader, Source
from kotok.errors import KotokError, warn
from kotok.learners.byte_bpe import SingleBytesLearner
from kotok.normalizers import Normalizer
from kotok.normalizers.chain import Chain
from kotok.own_tokenizer import OwnTokenizer
from kotok.pre_tokenizers.morphemes import MorphemeCutter
from kotok.pre_tokenizers.phrases import PhraseCutter
from kotok.stages.layout import DEFAULT_SPECIAL_TOKENS, Layout, make_layout
from kotok.strategies import registry
from kotok.tokenizer import Tokenizer
from kotok.training.counting.analysis import Analysis
from kotok.training.counting.learnable import Learnable, learnable_counts
from kotok.training.counting.resources import checked_resources
from kotok.training.counting.run import count_corpus


class Pipeline:
    """The stages of a tokenizer that is yet to be trained. `normalizer` may be a list of them."""

    def __init__(
        self,
        normalizer: Normalizer | Sequence[Normalizer],
        pre_tokenizer: pre_tokenizers.PreTokenizer,
        learner: learners.Learner,
    ) -> None:
        is_list = isinstance(normalizer, list | tuple)
        stages = cast("list[Normalizer]", normalizer if is_list else [normalizer])
        for stage in stages:
            registry.check_stage(stage, Normalizer)
        registry.check_stage(pre_tokenizer, pre_tokenizers.PreTokenizer)
        registry.check_stage(learner, learners.Learner)
        self.normalizer = normalizer
        self.pre_tokenizer = pre_tokenizer
        self.learner = learner
        self._chain = Chain(stages)
        decomposer = self._chain.decomposer
        if decomposer and decomposer.content_only and not _tags_units(type(pre_tokenizer)):
            choices = [name for name, stage in pre_tokenizers.BY_NAME.items() if _tags_units(stage)]
            raise KotokError(
                f"the normalizer jamo-content needs parts of speech, which {pre_tokenizer.name} "
                f"does not give; use jamo, or choose from: {', '.join(choices)}"
            )

    def __repr__(self) -> str:
        return f"Pipeline({self.normalizer!r}, {self.pre_tokenizer!r}, {self.learner!r})"

    def train(
        self,
        corpus: Source,
        *,
        user_words: GivenWords | None = None,
        split_user_words: bool = False,
        special_tokens: Iterable[str] = DEFAULT_SPECIAL_TOKENS,
        reserved: int = 0,
        spaces: str = "fold",
        byte_fallback: bool = True,
        column: str | int | None = None,
        encoding: str | None = None,
        threads: int | None = None,
        memory: int | str | None = None,
        checkpoint: str | os.PathLike[str] | None = None,
        ray: str | None = None,
        progress: bool = True,
    ) -> Tokenizer:
        """Learn a tokenizer from `corpus`. The arguments are those of `kotok.train`."""
        layout = make_layout(special_tokens, reserved, spaces, byte_fallback)
        self._check_layout(layout)
        check_flag("split_user_words", split_user_words)
        resources = checked_resources(threads, memory, checkpoint, ray, progress)
        analysis = self._analysis(user_words, layout)
        words = analysis.words
        units = [] if split_user_words else word_units(words, self._chain, layout)
        if units and layout.fixed_ids + len(units) > self.learner.vocab_size:
            raise KotokError(
                f"{len(words):,} user words take {len(units):,} ids; ask for a size well above "
                "that, or let them be split into pieces"
            )
        table = count_corpus(Reader(corpus, column, encoding), analysis, resources)
        growth = growth_for(self._chain, self.learner.name)
        spans = self._spans_spaces(layout)
        counts = learnable_counts(table, analysis, layout, resources.memory, growth, words, spans)
        return self._learn(counts, layout, progress, words, units)

    def _analysis(self, user_words: GivenWords | None, layout: Layout) -> Analysis:
        reserved = learners.Constraints(layout).reserved_spellings
        words = checked_words(user_words, self._chain.normalize, reserved)
        return Analysis(self._chain, self.pre_tokenizer, words)

    def _spans_spaces(self, layout: Layout) -> bool:
        is_bpe = type(self.learner) is learners.BpeLearner
        return is_bpe and layout.folds and isinstance(self.pre_tokenizer, PhraseCutter)

    def _check_layout(self, layout: Layout) -> None:
        is_byte = isinstance(self.pre_tokenizer, pre_tokenizers.Byte)
        if not (is_byte or isinstance(self.learner, learners.ByteBpeLearner)):
            return
        part = "byte" if is_byte else "bbpe"
        if not layout.byte_fallback:
            choices = "syllable, eojeol, mecab" if is_byte else "bpe, unigram, wordpiece"
            raise KotokError(
                f"{part} is made of bytes, so no text is unknown to it; keep byte fallback, or "
                f"use another such as: {choices}"
            )
        for token in layout.special_tokens:
            if len(token.encode()) == 1:
                raise KotokError(f"special token {token!r} is a piece of {part}; respell it")

    def _learn(
        self,
        learnable: Learnable,
        layout: Layout,
        progress: bool,
        words: UserWords,
        units: list[str],
    ) -> OwnTokenizer:
        """Each of `units` becomes one token."""
        learner, (counts, record) = self.learner, learnable
        if isinstance(self.pre_tokenizer, pre_tokenizers.Byte):
            learner = SingleBytesLearner(learner.vocab_size)
        if units:  # their parts need no pieces
            whole = set(units)
            counts = {unit: count for unit, count in counts.items() if unit not in whole}
        spans = self._spans_spaces(layout)
        constraints = constraints_for(self._chain, self.pre_tokenizer, layout, spans)
        with stopwatch(f"Learning from {len(counts):,} distinct units", progress):
            model = learner.learn(counts, constraints)
        registry.check_stage(model, models.Model)
        if units:
            model = with_words(
                model, units, learner.vocab_size - layout.fixed_ids, layout.fixed_ids
            )
        training = {**learner.settings(), **record}
        parts = Parts(self._chain, self.pre_tokenizer, model, layout, training, words)
        try:
            tokenizer = OwnTokenizer(with_piece_counts(parts, learnable.counts))
        except ValueError as error:
            raise KotokError(
                f"{learner!r} made a model in which {error}; see Constraints"
            ) from None
        if tokenizer.vocab_size < learner.vocab_size:
            warn(self._why_smaller(tokenizer.vocab_size))
        return tokenizer

    def _why_smaller(self, size: int) -> str:
        if isinstance(self.pre_tokenizer, pre_tokenizers.Byte):
            return (
                f"byte makes each byte a token, so the vocabulary has {size:,} ids; "
                f"ask for byte-{size}, or to merge bytes, for eojeol+bbpe"
            )
        lower = "lower min_count, " if self.learner.min_count > 1 else ""
        return (
            f"the corpus is too small for {self.learner.vocab_size:,} ids, so the vocabulary "
            f"has {size:,}; add text, {lower}or ask for a smaller size"
        )


def _tags_units(stage: type[pre_tokenizers.PreTokenizer]) -> bool:
    return issubclass(stage, MorphemeCutter) and not issubclass(stage, PhraseCutter)


def constraints_for(
    normalizer: Chain,
    pre_tokenizer: pre_tokenizers.PreTokenizer,
    layout: Layout,
    spans_spaces: bool = False,
) -> learners.Constraints:
    return learners.Constraints(
        layout,
        decomposed=normalizer.decomposer is not None,
        mix_scripts=isinstance(pre_tokenizer, pre_tokenizers.Regex | PhraseCutter),
        spans_spaces=spans_spaces,
        from_corpus=True,
    )


def growth_for(normalizer: Chain, model: str) -> int:
    """About how many times the memory of plain BPE a learner needs for each character."""
    return (3 if normalizer.decomposer else 1) * {"bbpe": 3, "wordpiece": 3}.get(model, 1)
