"""Entities as a B-, I- or O label on each token."""

import re
import reprlib
from collections.abc import Iterator
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from kotok.errors import KotokError
from kotok.model_input.placement import Array, Placement, Side
from kotok.model_input.spans import Fitting, Ink, Misfit, checked_span, listed
from kotok.normalizers.base import Span

IGNORED = -100
"""The label that PyTorch's losses skip."""

Entity = tuple[int, int, str]

_NAME = re.compile("O|[BI]-.+")


class BioLabels(NamedTuple):
    labels: Array
    misfits: list[Misfit]


def to_labels(side: Side, spans: Any, names: Any, on_misfit: str) -> BioLabels:
    ids = {name: label for label, name in enumerate(_checked_names(names))}
    fitting = Fitting(on_misfit)
    labels = np.full(side.shape, IGNORED, np.int64)
    for example, given in enumerate(listed("spans", spans, len(side.texts))):
        aligned, rows = side.texts[example], side.placements[example]
        ink = Ink(aligned)
        whole = np.full(len(aligned.ids), ids["O"], np.int64)
        entities = []
        free = 0  # a token that two spans share stays with the first
        for span, kind in _checked_entities(given, aligned.text, example, ids):
            tokens = ink.tokens(span, free)
            free = tokens.stop
            if fitting.admits(aligned.text, ink, span, tokens, rows):
                whole[tokens.start : tokens.stop] = ids[f"I-{kind}"]
                whole[tokens.start] = ids[f"B-{kind}"]
                entities.append(tokens)
            else:
                whole[tokens.start : tokens.stop] = IGNORED
        for row in rows:
            part = whole[row.tokens.start : row.tokens.stop]
            labels[row.row, row.columns] = part
            for tokens in entities:
                start, stop = max(tokens.start, row.tokens.start), min(tokens.stop, row.tokens.stop)
                if start < stop and not row.holds(tokens):  # a piece of an entity is not one
                    labels[row.row, row.column(start) : row.column(stop)] = IGNORED
    return BioLabels(labels, fitting.report())


def to_spans(side: Side, labels: Any, names: Any, strict: bool) -> list[list[Entity]]:
    names = _checked_names(names)
    array = _checked_labels(labels, side.shape, len(names))
    found = []
    for aligned, rows in zip(side.texts, side.placements, strict=True):
        ink = Ink(aligned)
        tags = [
            (token, "O" if label == IGNORED else names[label])
            for token, label in enumerate(_merged(array, rows, len(aligned.ids)))
            if token not in ink.continuing
        ]
        runs = ((ink.span(tokens), kind) for tokens, kind in _runs(tags, strict))
        found.append([(*span, kind) for span, kind in runs if span])
    return found


def _merged(labels: Array, rows: list[Placement], count: int) -> list[int]:
    """Where windows overlap, the one in which a token lies farthest from an edge decides."""
    merged, best = np.full(count, IGNORED, np.int64), np.full(count, -1)
    for row in rows:
        tokens, part = np.array(row.tokens, np.int64), labels[row.row, row.columns]
        margins = np.minimum(tokens - row.tokens.start, row.tokens.stop - 1 - tokens)
        better = (margins > best[tokens]) & (part != IGNORED)
        merged[tokens[better]], best[tokens[better]] = part[better], margins[better]
    return list(merged.tolist())


def _runs(tags: list[tuple[int, str]], strict: bool) -> Iterator[tuple[list[int], str]]:
    tokens: list[int] = []
    kind = ""
    for token, tag in [*tags, (-1, "O")]:
        if tokens and tag == f"I-{kind}":
            tokens.append(token)
            continue
        if tokens:
            yield tokens, kind
        starts = tag[0] == "B" or (tag[0] == "I" and not strict)
        tokens, kind = [token] * starts, tag[2:]


def _checked_names(names: Any) -> list[str]:
    checked = listed("names", names)
    are_tags = all(isinstance(name, str) and _NAME.fullmatch(name) for name in checked)
    if not (are_tags and "O" in checked and len(set(checked)) == len(checked)):
        raise KotokError(
            f"names is {reprlib.repr(checked)}; give each label once, in the order of the model's "
            "ids, such as ['O', 'B-PS', 'I-PS']"
        )
    return checked


def _checked_entities(
    given: Any, text: str, example: int, ids: dict[str, int]
) -> list[tuple[Span, str]]:
    entities = sorted(
        (checked_span(entity, text, example, with_kind=True), entity[2])
        for entity in listed(f"spans[{example}]", given)
    )
    for _, kind in entities:
        if f"B-{kind}" not in ids or f"I-{kind}" not in ids:
            raise KotokError(
                f"the text at index {example} has a span of the kind {kind!r}; "
                f"add 'B-{kind}' and 'I-{kind}' to names"
            )
    for (one, _), (other, _) in pairwise(entities):
        if other[0] < one[1]:
            raise KotokError(
                f"the spans {one} and {other} of the text at index {example} overlap, and a token "
                "has one label; drop one, or label each layer in a call of its own"
            )
    return entities


def _checked_labels(labels: Any, shape: tuple[int, ...], count: int) -> Array:
    rows = listed("labels", labels, shape[0], "row")
    try:
        array = np.array(rows) if shape[0] * shape[1] else np.zeros(shape, np.int64)
    except ValueError:  # ragged
        array = np.array([])
    if array.shape != shape or array.dtype.kind not in "iu":
        raise KotokError(
            f"the labels must be whole numbers in the shape of input_ids, {shape}; "
            "for logits, give logits.argmax(-1)"
        )
    wrong = array[((array < 0) | (array >= count)) & (array != IGNORED)]
    if wrong.size:
        raise KotokError(f"label {wrong[0]} has no name; give names for all of the model's labels")
    return array
