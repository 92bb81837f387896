"""How a tokenizer's boundaries fit those that people marked."""

from collections.abc import Iterator, Sequence

import numpy as np

from kotok.compare.inputs.gold import GoldSentence
from kotok.compare.measures.base import Candidate, Column, Job, Measure
from kotok.compare.scores import Score, ratio
from kotok.tokenizer import Tokenizer


def boundary_scores(tokenizer: Tokenizer, name: str, gold: Sequence[GoldSentence]) -> list[Score]:
    counts = []
    for text, judged, cuts, noun_edges in gold:
        found = set(judged) - positions_inside_tokens(tokenizer, text)
        kept_cuts, kept_edges = found.intersection(cuts), found.intersection(noun_edges)
        counts.append(tuple(map(len, (found, cuts, kept_cuts, noun_edges, kept_edges))))
    predicted, expected, correct, edges, kept = np.transpose(counts)
    return [
        *ratio("boundary_precision", name, correct, predicted),
        *ratio("boundary_recall", name, correct, expected),
        *ratio("boundary_f1", name, 2 * correct, predicted + expected),
        *ratio("noun_edges", name, kept, edges),
    ]


def positions_inside_tokens(tokenizer: Tokenizer, text: str) -> set[int]:
    """Return the positions that a token reaches across, white space at its ends aside.

    Ends alone would not do: a token that stops in the middle of a syllable has its whole span.
    """
    inside: set[int] = set()
    for start, end in tokenizer.align(text).offsets:
        if end - start > 1:
            span = text[start:end]
            inside.update(range(end - len(span.lstrip()) + 1, start + len(span.rstrip())))
    return inside


def _jobs(candidate: Candidate) -> Iterator[Job]:
    setup = candidate.setup
    for record in setup.records_of("gold"):
        sentences = setup.annotations.gold[record.name]
        yield candidate.stored_job([record], boundary_scores, record.name, sentences)


MEASURE = Measure(
    {
        "boundary_precision": Column("Precision", 3),
        "boundary_recall": Column("Recall", 3),
        "boundary_f1": Column("Boundary F1", 3),
        "noun_edges": Column("Noun edges", 3),
    },
    _jobs,
)
