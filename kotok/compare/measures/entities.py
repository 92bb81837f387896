"""How many named entities a token cuts into."""

from collections.abc import Iterator, Sequence

from kotok.compare.inputs.entities import TaggedSentence
from kotok.compare.measures.base import Candidate, Column, Job, Measure
from kotok.compare.measures.boundaries import positions_inside_tokens
from kotok.compare.scores import Score, ratio
from kotok.tokenizer import Tokenizer


def entity_scores(tokenizer: Tokenizer, name: str, tagged: Sequence[TaggedSentence]) -> list[Score]:
    cut = []
    for text, entities in tagged:
        inside = positions_inside_tokens(tokenizer, text)
        cut.append(100 * sum(start in inside or end in inside for start, end in entities))
    return ratio("entities_cut_percent", name, cut, [len(entities) for _, entities in tagged])


def _jobs(candidate: Candidate) -> Iterator[Job]:
    setup = candidate.setup
    for record in setup.records_of("entities"):
        sentences = setup.annotations.entities[record.name]
        yield candidate.stored_job([record], entity_scores, record.name, sentences)


MEASURE = Measure(
    {"entities_cut_percent": Column("Entities cut %", 2)}, _jobs, "Entities in {text}"
)
