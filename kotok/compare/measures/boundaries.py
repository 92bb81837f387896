"""How well the token boundaries match the gold morpheme boundaries."""

from collections.abc import Sequence

import numpy as np

from kotok.compare.inputs.gold import GoldSentence
from kotok.compare.measures.base import Measure, ScoreFormat
from kotok.compare.scores import Score, ratio
from kotok.tokenizer import Tokenizer


def boundary_scores(tokenizer: Tokenizer, name: str, gold: Sequence[GoldSentence]) -> list[Score]:
    counts = []
    for text, scored, cuts, noun_edges in gold:
        boundaries = set(scored) - positions_inside_tokens(tokenizer, text)
        kept_cuts, kept_edges = boundaries & set(cuts), boundaries & set(noun_edges)
        counts.append(tuple(map(len, (boundaries, cuts, kept_cuts, noun_edges, kept_edges))))
    predicted, expected, correct, edges, kept = np.transpose(counts)
    return [
        *ratio("boundary_precision", name, correct, predicted),
        *ratio("boundary_recall", name, correct, expected),
        *ratio("boundary_f1", name, 2 * correct, predicted + expected),
        *ratio("noun_edges", name, kept, edges),
    ]


def positions_inside_tokens(tokenizer: Tokenizer, text: str) -> set[int]:
    """Return the positions that a token reaches across, ignoring white space at the token's ends.

    The ends of the spans are not enough to find boundaries, because a token that ends in the
    middle of a syllable has that whole syllable in its span.
    """
    inside: set[int] = set()
    for start, end in tokenizer.align(text).offsets:
        if end - start > 1:
            span = text[start:end]
            inside.update(range(end - len(span.lstrip()) + 1, start + len(span.rstrip())))
    return inside


MEASURE = Measure(
    {
        "boundary_precision": ScoreFormat("Precision", 3),
        "boundary_recall": ScoreFormat("Recall", 3),
        "boundary_f1": ScoreFormat("Boundary F1", 3),
        "noun_edges": ScoreFormat("Noun edges", 3),
    },
    lambda candidate: candidate.jobs_for_each("gold", boundary_scores),
)
