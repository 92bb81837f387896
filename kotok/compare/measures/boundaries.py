"""How a tokenizer's boundaries fit those that people marked."""

from collections.abc import Callable, Sequence

import numpy as np

from kotok.compare.inputs.entities import TaggedSentence
from kotok.compare.inputs.gold import GoldSentence
from kotok.compare.measures.scores import Score, ratio

Offsets = Callable[[str], list[tuple[int, int]]]


def boundary_scores(offsets: Offsets, name: str, gold: Sequence[GoldSentence]) -> list[Score]:
    counts = []
    for text, judged, cuts, noun_edges in gold:
        found = set(judged) - _inside_tokens(text, offsets(text))
        kept_cuts, kept_edges = found.intersection(cuts), found.intersection(noun_edges)
        counts.append(tuple(map(len, (found, cuts, kept_cuts, noun_edges, kept_edges))))
    predicted, expected, correct, edges, kept = np.transpose(counts)
    return [
        *ratio("boundary_precision", name, correct, predicted),
        *ratio("boundary_recall", name, correct, expected),
        *ratio("boundary_f1", name, 2 * correct, predicted + expected),
        *ratio("noun_edges", name, kept, edges),
    ]


def entity_scores(offsets: Offsets, name: str, tagged: Sequence[TaggedSentence]) -> list[Score]:
    cut = []
    for text, entities in tagged:
        inside = _inside_tokens(text, offsets(text))
        cut.append(100 * sum(start in inside or end in inside for start, end in entities))
    return ratio("entities_cut_percent", name, cut, [len(entities) for _, entities in tagged])


def _inside_tokens(text: str, offsets: list[tuple[int, int]]) -> set[int]:
    """Return the positions that a token reaches across, white space at its ends aside.

    Ends alone would not do: a token that stops in the middle of a syllable has its whole span.
    """
    inside: set[int] = set()
    for start, end in offsets:
        if end - start > 1:
            span = text[start:end]
            inside.update(range(end - len(span.lstrip()) + 1, start + len(span.rstrip())))
    return inside
