"""Converts between answer spans and the columns of their first and last token."""

from typing import Any, NamedTuple

from kotok._util.arguments import plain_number
from kotok.errors import KotokError
from kotok.model_input.placement import Array, PlacedTexts, in_text_order
from kotok.model_input.spans import Misfit, MisfitHandler, TokenSpans, checked_list, checked_span
from kotok.normalizers.base import Span


class AnswerLabels(NamedTuple):
    """The labels for question answering, which `ModelInput.answer_labels` returns.

    Attributes:
        start_positions: For each row, the column of the answer's first token.
        end_positions: For each row, the column of the answer's last token.
        misfits: The answers that do not fit the tokens.

    Example:
        >>> batch = kotok.load("mecab+bpe-32k").model_input(["서울 강남에 산다"], offsets=True)
        >>> batch.answer_labels([(0, 5)])
        AnswerLabels(start_positions=array([0]), end_positions=array([1]), misfits=[])
    """

    start_positions: Array
    end_positions: Array
    misfits: list[Misfit]


def label_answers(batch: PlacedTexts, answers: Any, default: Array, on_misfit: str) -> AnswerLabels:
    """`default` has the position for each row that does not hold the whole answer."""
    handler = MisfitHandler(on_misfit)
    starts, ends = default.copy(), default.copy()
    for example, answer in enumerate(checked_list("answers", answers, len(batch.texts))):
        if answer is None:
            continue
        token_spans, rows = TokenSpans(batch.texts[example]), batch.placements[example]
        span = checked_span(answer, token_spans.text, example, with_kind=False)
        tokens = token_spans.tokens_of(span)
        is_accepted = handler.accepts(token_spans, span, tokens, in_text_order(rows))
        for row in rows:
            if not (tokens and row.holds(tokens)):
                continue
            if is_accepted:
                starts[row.row], ends[row.row] = row.column(tokens[0]), row.column(tokens[-1])
            else:  # transformers skips a position past the row's end, but reads -100 as 0
                starts[row.row] = ends[row.row] = batch.shape[1]
    return AnswerLabels(starts, ends, handler.report())


def read_answers(batch: PlacedTexts, starts: Any, ends: Any) -> list[Span | None]:
    starts = _checked_positions("start_positions", starts, batch.shape[0])
    ends = _checked_positions("end_positions", ends, batch.shape[0])
    spans: list[Span | None] = []
    for aligned, rows in zip(batch.texts, batch.placements, strict=True):
        token_spans = TokenSpans(aligned)
        for row in rows:
            shift = row.tokens.start - row.first_column
            tokens = range(starts[row.row] + shift, ends[row.row] + shift + 1)
            spans.append(token_spans.span_of(tokens) if row.holds(tokens) else None)
    return spans


def _checked_positions(name: str, positions: Any, count: int) -> list[int]:
    checked = list(map(plain_number, checked_list(name, positions, count, "row")))
    if not all(isinstance(position, int) for position in checked):
        raise KotokError(f"{name} must be whole numbers; for logits, give logits.argmax(-1)")
    return checked
