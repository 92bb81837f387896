"""The tokens of Korean sentences, for each token of their English translations."""

from collections.abc import Iterator, Sequence

from kotok.compare.measures.base import Candidate, Column, Job, Measure
from kotok.compare.scores import Score, ratio
from kotok.tokenizer import Tokenizer


def parity_scores(
    tokenizer: Tokenizer, name: str, pairs: Sequence[tuple[str, str]], threads: int
) -> list[Score]:
    korean, english = (
        list(map(len, tokenizer.encode_batch(side, threads))) for side in zip(*pairs, strict=True)
    )
    return ratio("parity", name, korean, english)


def _jobs(candidate: Candidate) -> Iterator[Job]:
    setup = candidate.setup
    for record in setup.records_of("parallel"):
        sentences = setup.annotations.parallel[record.name]
        yield candidate.stored_job([record], parity_scores, record.name, sentences, setup.threads)


MEASURE = Measure({"parity": Column("Korean/English", 3)}, _jobs, "Token parity in {text}")
