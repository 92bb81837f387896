"""Converts between entity spans and a B-, I- or O label on each token."""

import re
import reprlib
from bisect import bisect_left
from collections.abc import Iterator
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from kotok.errors import KotokError
from kotok.model_input.placement import Array, PlacedTexts, Placement, in_text_order
from kotok.model_input.spans import Misfit, MisfitHandler, TokenSpans, checked_list, checked_span
from kotok.normalizers.base import Span

IGNORED = -100
"""The label that PyTorch's losses skip."""

Entity = tuple[int, int, str]

_LABEL_NAME = re.compile("O|[BI]-.+")


class BioLabels(NamedTuple):
    """The labels for token classification, which `ModelInput.bio_labels` returns.

    Attributes:
        labels: A label id for each token, in the shape of `input_ids`. The loss skips -100.
        misfits: The spans that do not fit the tokens.

    Example:
        >>> batch = kotok.load("mecab+bpe-32k").model_input(["부산에 산다"], offsets=True)
        >>> batch.bio_labels([[(0, 2, "LC")]], ["O", "B-LC", "I-LC"])
        BioLabels(labels=array([[1, 0, 0]]), misfits=[])
    """

    labels: Array
    misfits: list[Misfit]


def label_entities(batch: PlacedTexts, spans: Any, names: Any, on_misfit: str) -> BioLabels:
    label_ids = {name: label for label, name in enumerate(_checked_names(names))}
    handler = MisfitHandler(on_misfit)
    labels = np.full(batch.shape, IGNORED, np.int64)
    for example, entities in enumerate(checked_list("spans", spans, len(batch.texts))):
        aligned, rows = batch.texts[example], in_text_order(batch.placements[example])
        token_spans = TokenSpans(aligned)
        text_labels = np.full(len(aligned.ids), label_ids["O"], np.int64)
        accepted = []
        first_free_token = 0  # a token that two spans share stays with the first span
        for span, kind in _checked_entities(entities, aligned.text, example, label_ids):
            tokens = token_spans.tokens_of(span, first_free_token)
            first_free_token = tokens.stop
            if handler.accepts(token_spans, span, tokens, rows):
                text_labels[tokens.start : tokens.stop] = label_ids[f"I-{kind}"]
                text_labels[tokens.start] = label_ids[f"B-{kind}"]
                accepted.append(tokens)
            else:
                text_labels[tokens.start : tokens.stop] = IGNORED
        for row in rows:
            labels[row.row, row.columns] = text_labels[row.tokens.start : row.tokens.stop]
            for tokens in _cut_by_edges(accepted, row):
                start, stop = max(tokens.start, row.tokens.start), min(tokens.stop, row.tokens.stop)
                labels[row.row, row.column(start) : row.column(stop)] = IGNORED
    return BioLabels(labels, handler.report())


def read_entities(batch: PlacedTexts, labels: Any, names: Any, strict: bool) -> list[list[Entity]]:
    names = _checked_names(names)
    array = _checked_labels(labels, batch.shape, len(names))
    entities = []
    for aligned, rows in zip(batch.texts, batch.placements, strict=True):
        text_labels = _merge_rows(array, rows, len(aligned.ids))
        tags = ["O" if label == IGNORED else names[label] for label in text_labels]
        entities.append(_group_tags(TokenSpans(aligned), tags, strict))
    return entities


def _cut_by_edges(entities: list[range], row: Placement) -> Iterator[range]:
    """Yield the entities of which the row has only a part. `entities` are in order."""
    for edge in (row.tokens.start, row.tokens.stop):
        index = bisect_left(entities, edge, key=lambda tokens: tokens.start) - 1
        if index >= 0 and edge < entities[index].stop:
            yield entities[index]


def _merge_rows(labels: Array, rows: list[Placement], token_count: int) -> list[int]:
    """Return one label for each token. Where rows overlap, the row with more context decides."""
    merged, best = np.full(token_count, IGNORED, np.int64), np.full(token_count, -1)
    for row in rows:
        tokens, row_labels = np.array(row.tokens, np.int64), labels[row.row, row.columns]
        margins = np.minimum(tokens - row.tokens.start, row.tokens.stop - 1 - tokens)
        better = (margins > best[tokens]) & (row_labels != IGNORED)
        merged[tokens[better]], best[tokens[better]] = row_labels[better], margins[better]
    return list(merged.tolist())


def _group_tags(token_spans: TokenSpans, tags: list[str], strict: bool) -> list[Entity]:
    """Return the entities of one text, from the label name of each token."""
    runs: list[tuple[list[int], str]] = []
    open_kind = None
    for token, tag in enumerate(tags):
        if token in token_spans.continuations:
            continue
        prefix, _, kind = tag.partition("-")
        if prefix == "I" and kind == open_kind:
            runs[-1][0].append(token)
        elif prefix == "B" or (prefix == "I" and not strict):
            runs.append(([token], kind))
            open_kind = kind
        else:
            open_kind = None
    spans = [(token_spans.span_of(tokens), kind) for tokens, kind in runs]
    return [(*span, kind) for span, kind in spans if span]


def _checked_names(names: Any) -> list[str]:
    checked = checked_list("names", names)
    are_tags = all(isinstance(name, str) and _LABEL_NAME.fullmatch(name) for name in checked)
    if not (are_tags and "O" in checked and len(set(checked)) == len(checked)):
        raise KotokError(
            f"names is {reprlib.repr(checked)}; give each label once, in the order of the model's "
            "ids, such as ['O', 'B-PS', 'I-PS']"
        )
    return checked


def _checked_entities(
    values: Any, text: str, example: int, label_ids: dict[str, int]
) -> list[tuple[Span, str]]:
    entities = sorted(
        (checked_span(entity, text, example, with_kind=True), entity[2])
        for entity in checked_list(f"spans[{example}]", values)
    )
    for _, kind in entities:
        if f"B-{kind}" not in label_ids or f"I-{kind}" not in label_ids:
            raise KotokError(
                f"the text at index {example} has a span of the kind {kind!r}; "
                f"add 'B-{kind}' and 'I-{kind}' to names"
            )
    for (span, _), (next_span, _) in pairwise(entities):
        if next_span[0] < span[1]:
            raise KotokError(
                f"the spans {span} and {next_span} of the text at index {example} overlap, but a "
                "token has only one label; remove one span, or label them in separate calls"
            )
    return entities


def _checked_labels(labels: Any, shape: tuple[int, ...], count: int) -> Array:
    rows = checked_list("labels", labels, shape[0], "row")
    try:
        array = np.array(rows) if shape[0] * shape[1] else np.zeros(shape, np.int64)
    except ValueError:  # the rows differ in length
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
