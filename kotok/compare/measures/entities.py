"""The share of named entities whose start or end lies inside a token."""

from collections.abc import Sequence

from kotok.compare.inputs.entities import TaggedSentence
from kotok.compare.measures.base import Measure, ScoreFormat
from kotok.compare.measures.boundaries import positions_inside_tokens
from kotok.compare.scores import Score, ratio
from kotok.tokenizer import Tokenizer


def entity_scores(tokenizer: Tokenizer, name: str, tagged: Sequence[TaggedSentence]) -> list[Score]:
    cut = []
    for text, entities in tagged:
        inside = positions_inside_tokens(tokenizer, text)
        cut.append(100 * sum(start in inside or end in inside for start, end in entities))
    return ratio("entities_cut_percent", name, cut, [len(entities) for _, entities in tagged])


MEASURE = Measure(
    {"entities_cut_percent": ScoreFormat("Entities cut %", 2)},
    lambda candidate: candidate.jobs_for_each("entities", entity_scores),
    table_title="Entities in {text}",
)
