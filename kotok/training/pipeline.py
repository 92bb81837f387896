"""Trains from stages: corpus -> normalizer -> pre-tokenizer -> unit counts -> learner -> model."""

import os
from collections.abc import Iterable, Sequence
from typing import cast

from kotok import learners, pre_tokenizers
from kotok._util.arguments import check_flag
from kotok.core.user_word_pieces import word_units
from kotok.corpus import Reader, Source
from kotok.errors import KotokError
from kotok.normalizers import Normalizer
from kotok.stages.layout import DEFAULT_SPECIAL_TOKENS, make_layout
from kotok.strategies.parsing import Stages
from kotok.tokenizer import Tokenizer, remember_inputs
from kotok.training.counting.resources import checked_resources, sample_chars_that_fit
from kotok.training.inputs import reusable_words, user_words_input
from kotok.training.steering import (
    GivenStrings,
    check_user_words,
    checked_steering,
    warn_of_kept_pieces,
)
from kotok.training.trainer import Trainer, checked_chain, layout_after
from kotok.user_words.argument import GivenWords


class Pipeline:
    """The stages of a tokenizer as objects, before training.

    Use it in place of `kotok.train` to give a stage a setting that no strategy name can express.

    Args:
        normalizer: A normalizer, or a list of normalizers to run in order. NFC runs first, unless
            the list has `Identity`, `NFC` or `NFKC`.
        pre_tokenizer: The stage that cuts a text into units.
        learner: The stage that makes the model. It has the vocabulary size.

    Attributes:
        normalizer, pre_tokenizer, learner: The arguments, as they were given.

    Raises:
        KotokError: If the class of a stage is neither built in nor registered with
            `kotok.register`, or if the stages cannot work together.

    Example:
        >>> from kotok import learners, normalizers, pre_tokenizers
        >>> learner = learners.BpeLearner(293)
        >>> pipeline = kotok.Pipeline(normalizers.Lower(), pre_tokenizers.Eojeol(), learner)
        >>> pipeline.train(["AI 모델", "ai 모델"]).tokenize("AI 모델")
        ['▁ai', '▁모델']
    """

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
        compounds: bool = False,
        special_tokens: Iterable[str] = DEFAULT_SPECIAL_TOKENS,
        reserved: int = 0,
        spaces: str = "fold",
        byte_fallback: bool = True,
        forbid: GivenStrings | None = None,
        digits: int | None = None,
        column: str | int | None = None,
        encoding: str | None = None,
        threads: int | None = None,
        memory: int | str | None = None,
        checkpoint: str | os.PathLike[str] | None = None,
        ray: str | None = None,
        progress: bool = True,
    ) -> Tokenizer:
        """Learn a tokenizer with these stages. The same corpus always gives the same tokenizer.

        Args:
            corpus: A path, a list of `Path`s, an iterable of texts, or one or more `kotok.Corpus`.
            user_words, split_user_words: Words that are never cut, as in `kotok.train`.
            compounds: Whether a piece may join neighbouring nouns, as in `kotok.train`.
            special_tokens, reserved, spaces, byte_fallback: The layout, as in `kotok.train`.
            forbid, digits: What no piece may hold, as in `kotok.train`.
            column, encoding: How to read the corpus, as in `kotok.train`.
            threads, memory, checkpoint, ray, progress: How to run, as in `kotok.train`.

        Returns:
            The tokenizer. If the corpus is too small to fill the learner's vocabulary size, the
            tokenizer has fewer ids, and there is a `KotokWarning`.

        Raises:
            KotokError: If an argument is not valid, the corpus is empty or cannot be read, or the
                vocabulary size is too small for the corpus's characters and the user words.

        Example:
            >>> learner = kotok.learners.BpeLearner(292)
            >>> pipeline = kotok.Pipeline([], kotok.pre_tokenizers.Mecab(), learner)
            >>> pipeline.train(["학교에서", "학교에"] * 2).tokenize("학교에서")
            ['▁학교', '에서']
        """
        layout = make_layout(special_tokens, reserved, spaces, byte_fallback)
        layout = layout_after(self.pre_tokenizer, layout)
        check_flag("compounds", compounds)
        trainer = Trainer(self._chain, self.pre_tokenizer, self.learner, layout, compounds)
        check_flag("split_user_words", split_user_words)
        resources = checked_resources(threads, memory, checkpoint, ray, progress)
        steering = checked_steering(forbid=forbid, digits=digits)
        user_words = reusable_words(user_words)
        counter = trainer.unit_counter(user_words)
        words = counter.words
        units = [] if split_user_words else word_units(words, self._chain, layout)
        if units and layout.fixed_ids + len(units) > self.learner.vocab_size:
            raise KotokError(
                f"{len(words):,} user words take {len(units):,} ids; ask for a much larger size, "
                "or allow splitting them with split_user_words=True (--split-user-words)"
            )
        reader = Reader(corpus, column, encoding)
        rules = steering.rules(self._chain, reader)
        check_user_words(rules, words, self._chain)
        warn_of_kept_pieces(rules, layout.special_tokens, "special tokens")
        counts = trainer.count(reader, counter, resources)
        sample_chars = sample_chars_that_fit(resources.memory, counter)
        tokenizer = trainer.learn(counts, progress, words, units, rules, sample_chars)
        remember_inputs(tokenizer, [reader.input, user_words_input(user_words), steering.input])
        return tokenizer
