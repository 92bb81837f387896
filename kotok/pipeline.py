"""Training: corpus -> normalizer -> pre-tokenizer -> unit counts -> learner -> model."""

from collections import Counter
from collections.abc import Iterable, Mapping
from contextlib import closing

from kotok import learners, normalizers, pre_tokenizers
from kotok.corpus import Corpus, read_corpus
from kotok.engines import best_engine
from kotok.errors import KotokError, warn
from kotok.file_format import Parts
from kotok.pre_tokenizers.units import WHITE_SPACE
from kotok.progress import stopwatch
from kotok.strategy import parse_strategy
from kotok.texts import map_batches, thread_count
from kotok.tokenizer import Tokenizer
from kotok.vocabulary import DEFAULT_SPECIAL_TOKENS, checked_special_tokens


class Pipeline:
    """The stages of a tokenizer that is yet to be trained."""

    def __init__(
        self,
        normalizer: normalizers.Normalizer,
        pre_tokenizer: pre_tokenizers.PreTokenizer,
        learner: learners.Learner,
    ) -> None:
        _check_stage(normalizer, "normalizers", normalizers.BY_NAME)
        _check_stage(pre_tokenizer, "pre_tokenizers", pre_tokenizers.BY_NAME)
        _check_stage(learner, "learners", learners.BY_NAME)
        self.normalizer = normalizer
        self.pre_tokenizer = pre_tokenizer
        self.learner = learner

    def __repr__(self) -> str:
        return f"Pipeline({self.normalizer!r}, {self.pre_tokenizer!r}, {self.learner!r})"

    def train(
        self,
        corpus: Corpus,
        *,
        special_tokens: Iterable[str] = DEFAULT_SPECIAL_TOKENS,
        encoding: str | None = None,
        threads: int | None = None,
        progress: bool = True,
    ) -> Tokenizer:
        """Learn a tokenizer from `corpus`. The arguments are those of `kotok.train`."""
        special_tokens = checked_special_tokens(special_tokens)
        with closing(read_corpus(corpus, encoding, progress)) as texts:
            counts = self._count_units(texts, thread_count(threads))
        if not counts:
            raise KotokError(
                "the corpus is empty or only white space; give text with a sentence or "
                "paragraph on each line (an iterator can be read only once)"
            )

        with stopwatch(f"Learning from {len(counts):,} distinct units", progress):
            model = self.learner.learn(counts, special_tokens)
        training = {**self.learner.settings(), "units": counts.total(), "unit_types": len(counts)}
        tokenizer = Tokenizer(
            Parts(self.normalizer, self.pre_tokenizer, model, special_tokens, training)
        )
        if tokenizer.vocab_size < self.learner.vocab_size:
            warn(
                f"the corpus is too small for {self.learner.vocab_size:,} ids, so the vocabulary "
                f"has {tokenizer.vocab_size:,}; add text, or ask for a smaller size"
            )
        return tokenizer

    def _count_units(self, texts: Iterable[str], threads: int) -> Counter[str]:
        splitter = best_engine().splitter(self.pre_tokenizer)
        counts: Counter[str] = Counter()
        for counted in map_batches(splitter.count, texts, self.normalizer.normalize, threads):
            counts.update(counted)
        # White space has fixed pieces, so blank lines and line ends do not change the result.
        for unit in [unit for unit in counts if unit[-1] in WHITE_SPACE]:
            del counts[unit]
        return counts


def train(
    corpus: Corpus,
    strategy: str,
    *,
    special_tokens: Iterable[str] = DEFAULT_SPECIAL_TOKENS,
    encoding: str | None = None,
    threads: int | None = None,
    progress: bool = True,
) -> Tokenizer:
    """Learn a tokenizer. The same corpus and settings always give the same one.

    Args:
        corpus: The path of a text file or folder, a list of `Path`s, or an iterable of texts.
        strategy: A name such as `"mecab+bpe-16k"`, where the size counts all ids.
        special_tokens: These get the first ids, in place of the default ones.
        encoding: Of the files. By default UTF-8, UTF-16, UTF-32 and CP949 are told apart.
        threads: For analyzing the corpus; None means all cores.
        progress: Whether to show progress when standard error is a terminal.
    """
    return Pipeline(*parse_strategy(strategy)).train(
        corpus, special_tokens=special_tokens, encoding=encoding, threads=threads, progress=progress
    )


def _check_stage(stage: object, package: str, known: Mapping[str, type]) -> None:
    # Not isinstance: the file and the native module would both ignore what a subclass changes.
    if type(stage) not in known.values():
        choices = " or ".join(f"kotok.{package}.{cls.__name__}" for cls in known.values())
        raise KotokError(
            f"Pipeline got {stage!r} where it needs an instance of {choices}; "
            "pass one, or give kotok.train a strategy name"
        )
