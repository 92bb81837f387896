"""Training: corpus -> normalizer -> pre-tokenizer -> unit counts -> learner -> model."""

import os
from collections.abc import Iterable, Sequence
from typing import cast

from kotok import learners, pre_tokenizers
from kotok._util.arguments import check_flag
from kotok.core.user_words.pieces import word_units
from kotok.corpus import Reader, Source
from kotok.errors import KotokError
from kotok.normalizers import Normalizer
from kotok.stages.layout import DEFAULT_SPECIAL_TOKENS, make_layout
from kotok.strategies.parsing import Stages
from kotok.tokenizer import Tokenizer
from kotok.training.counting.learnable import learnable_counts
from kotok.training.counting.resources import checked_resources
from kotok.training.counting.run import count_corpus
from kotok.training.given_words import GivenWords
from kotok.training.trainer import Trainer, checked_chain, growth_for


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
        self.normalizer = normalizer
        self.pre_tokenizer = pre_tokenizer
        self.learner = learner
        self._chain = checked_chain(Stages(stages, pre_tokenizer, learner))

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
        trainer = Trainer(self._chain, self.pre_tokenizer, self.learner, layout)
        check_flag("split_user_words", split_user_words)
        resources = checked_resources(threads, memory, checkpoint, ray, progress)
        counter = trainer.unit_counter(user_words)
        words = counter.words
        units = [] if split_user_words else word_units(words, self._chain, layout)
        if units and layout.fixed_ids + len(units) > self.learner.vocab_size:
            raise KotokError(
                f"{len(words):,} user words take {len(units):,} ids; ask for a size well above "
                "that, or let them be split into pieces"
            )
        table = count_corpus(Reader(corpus, column, encoding), counter, resources)
        growth = growth_for(self._chain, self.learner.name)
        counts = learnable_counts(
            table, counter, layout, resources.memory, growth, words, trainer.spans_spaces
        )
        return trainer.learn(counts, progress, words, units)
