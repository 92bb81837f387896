"""The tokens of Korean sentences, divided by the tokens of their English translations."""

from collections.abc import Iterator, Sequence

from kotok.compare.measures.base import Candidate, Job, Measure, ScoreFormat
from kotok.compare.scores import Score, ratio
from kotok.tokenizer import Tokenizer


def parity_scores(
    tokenizer: Tokenizer, name: str, pairs: Sequence[tuple[str, str]], threads: int
) -> list[Score]:
    korean = tokenizer.encode_batch([text for text, _ in pairs], threads)
    english = tokenizer.encode_batch([text for _, text in pairs], threads)
    return ratio("parity", name, list(map(len, korean)), list(map(len, english)))


def _jobs(candidate: Candidate) -> Iterator[Job]:
    return candidate.jobs_for_each("parallel", parity_scores, candidate.setup.threads)


MEASURE = Measure({"parity": ScoreFormat("Korean/English", 3)}, _jobs, "Token parity in {text}")
