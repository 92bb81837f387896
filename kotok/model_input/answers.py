"""Answers as the columns of their first and last token."""

from typing import Any, NamedTuple

import numpy as np

from kotok.errors import KotokError
from kotok.model_input.placement import Array, Side
from kotok.model_input.spans import Fitting, Ink, Misfit, checked_span, listed
from kotok.normalizers.base import Span


class AnswerLabels(NamedTuple):
    start_positions: Array
    end_positions: Array
    misfits: list[Misfit]


def to_positions(side: Side, answers: Any, no_answer: Array, on_misfit: str) -> AnswerLabels:
    fitting = Fitting(on_misfit)
    starts, ends = no_answer.copy(), no_answer.copy()
    for example, answer in enumerate(listed("answers", answers, len(side.texts))):
        if answer is None:
            continue
        aligned, rows = side.texts[example], side.placements[example]
        ink = Ink(aligned)
        span = checked_span(answer, aligned.text, example, with_kind=False)
        tokens = ink.tokens(span)
        is_admitted = fitting.admits(aligned.text, ink, span, tokens, rows)
        for row in rows:
            if not (tokens and row.holds(tokens)):
                continue
            if is_admitted:
                starts[row.row], ends[row.row] = row.column(tokens[0]), row.column(tokens[-1])
            else:  # transformers skips a position past the row's end, but reads -100 as 0
                starts[row.row] = ends[row.row] = side.shape[1]
    return AnswerLabels(starts, ends, fitting.report())


def to_spans(side: Side, start_positions: Any, end_positions: Any) -> list[Span | None]:
    starts = _checked_positions("start_positions", start_positions, side.shape[0])
    ends = _checked_positions("end_positions", end_positions, side.shape[0])
    spans: list[Span | None] = []
    for aligned, rows in zip(side.texts, side.placements, strict=True):
        ink = Ink(aligned)
        for row in rows:
            shift = row.tokens.start - row.first_column
            tokens = range(starts[row.row] + shift, ends[row.row] + shift + 1)
            spans.append(ink.span(tokens) if row.holds(tokens) else None)
    return spans


def _checked_positions(name: str, positions: Any, count: int) -> list[int]:
    checked = listed(name, positions, count, "row")
    if not all(isinstance(position, int | np.integer) for position in checked):
        raise KotokError(f"{name} must be whole numbers; for logits, give logits.argmax(-1)")
    return checked
