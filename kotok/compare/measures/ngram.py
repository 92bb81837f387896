"""How well a Kneser-Ney 5-gram over each tokenizer's tokens predicts the test text."""

import functools
from collections.abc import Iterator, Sequence

from kotok.compare.inputs.texts import Domain
from kotok.compare.language_models import kneser_ney
from kotok.compare.language_models.scored_text import ScoredText
from kotok.compare.language_models.streams import Stream, shuffled_sample
from kotok.compare.measures.base import Candidate, Job, Measure, ScoreFormat, Setup
from kotok.compare.scores import Score
from kotok.tokenizer import Tokenizer

NGRAM_BITS = "ngram_bits_per_character"
# With 32,000 ids, this much text takes about ten seconds and 1 GB.
TRAIN_CHARACTERS = 10_000_000


def ngram_scores(
    tokenizer: Tokenizer, train_lines: Sequence[str], domains: Sequence[Domain], threads: int
) -> list[Score]:
    test = ScoredText(tokenizer, domains, threads)
    bits = kneser_ney.line_bits(Stream.of(tokenizer, train_lines, threads), test.stream)
    return test.scores(NGRAM_BITS, [bits])


@functools.lru_cache(maxsize=1)  # all tokenizers get the same lines
def _train_lines(setup: Setup) -> list[str]:
    return shuffled_sample(setup.texts.train_lines(), TRAIN_CHARACTERS, 0)


def _jobs(candidate: Candidate) -> Iterator[Job]:
    setup = candidate.setup

    def work(tokenizer: Tokenizer) -> list[Score]:
        return ngram_scores(tokenizer, _train_lines(setup), setup.texts.domains, setup.threads)

    if setup.options.ngram:
        key = [setup.texts.train, setup.records_of("test"), TRAIN_CHARACTERS]
        yield candidate.stored_job(key, work)


MEASURE = Measure({NGRAM_BITS: ScoreFormat("5-gram bits/character", 3)}, _jobs)
