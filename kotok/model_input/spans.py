"""Finds the tokens of a character span, and reports the spans that do not fit their tokens."""

import operator
import reprlib
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from kotok._util.arguments import check_choice
from kotok.errors import KotokError, warn
from kotok.model_input.placement import AlignedText, Placement, any_row_holds
from kotok.normalizers.base import Span


class Misfit(NamedTuple):
    """A span that does not fit the tokens, so its labels cannot give it back exactly.

    Attributes:
        example: The index of the text.
        span: The start and the end that you gave.
        reason: `"cut"` if a token crosses an edge of the span. `"trimmed"` if an edge is white
            space, or a character that the tokenizer drops. `"truncated"` if no row holds all
            tokens of the span.
        labelled: The span that got the labels instead, or None if nothing did.

    Example:
        >>> batch = kotok.load("mecab+bpe-32k").model_input(["학교에 간다"], offsets=True)
        >>> batch.answer_labels([(0, 1)], on_misfit="adjust").misfits
        [Misfit(example=0, span=(0, 1), reason='cut', labelled=(0, 2))]
    """

    example: int
    span: Span
    reason: str
    labelled: Span | None


class TokenSpans:
    """Maps between the tokens of one text and its characters.

    A character belongs to the first token that holds any part of it. White space at the start or
    the end of a token belongs to no token.
    """

    def __init__(self, aligned: AlignedText) -> None:
        self.text = aligned.text
        self.continuations: set[int] = set()
        """Tokens that hold only the later bytes or jamo of a character. They repeat its span."""
        self._spans: list[Span | None] = []
        """The span of each token, or None for white space."""
        # The tokens that own characters, and where those characters start and end.
        self._owners: list[int] = []
        self._starts: list[int] = []
        self._ends: list[int] = []
        for token, (start, end) in enumerate(aligned.offsets):
            first_unowned = self._ends[-1] if self._ends else 0
            if span := _strip_span(self.text, max(start, first_unowned), end):
                self._owners.append(token)
                self._starts.append(span[0])
                self._ends.append(span[1])
            elif span := _strip_span(self.text, start, end):
                self.continuations.add(token)
            self._spans.append(span)

    def tokens_of(self, span: Span, earliest: int = 0) -> range:
        """Return the tokens from `earliest` on that have a character of `span`."""
        first = max(bisect_right(self._ends, span[0]), bisect_left(self._owners, earliest))
        last = bisect_left(self._starts, span[1]) - 1
        if first > last:
            return range(earliest, earliest)
        stop = self._owners[last] + 1
        while stop in self.continuations:
            stop += 1
        return range(self._owners[first], stop)

    def span_of(self, tokens: Iterable[int]) -> Span | None:
        """Return the span that `tokens` cover, or None if they are only white space."""
        spans = [self._spans[token] for token in tokens]
        visible = [span for span in spans if span]
        return (visible[0][0], max(end for _, end in visible)) if visible else None


class MisfitHandler:
    """Collects the misfits of one call, and handles them as `on_misfit` says."""

    def __init__(self, on_misfit: str) -> None:
        check_choice("on_misfit", on_misfit, ("warn", "adjust", "ignore", "raise"))
        self._on_misfit = on_misfit
        self._misfits: list[Misfit] = []
        self._first_problem = ""

    def accepts(self, spans: TokenSpans, span: Span, tokens: range, rows: list[Placement]) -> bool:
        """Return whether `tokens` should get the labels of `span`, and record any misfit.

        `rows` must be in the order of `in_text_order`.
        """
        labelled = spans.span_of(tokens)
        fits_in_a_row = any_row_holds(rows, tokens)
        if labelled == span and fits_in_a_row:
            return True
        if tokens and not fits_in_a_row:
            reason = "truncated"
        else:
            start, end = spans.span_of(spans.tokens_of(span)) or span
            reason = "cut" if start < span[0] or end > span[1] else "trimmed"
        if not fits_in_a_row or self._on_misfit == "ignore":
            labelled = None
        self._misfits.append(Misfit(rows[0].example, span, reason, labelled))
        if not self._first_problem:
            self._first_problem = (
                f"{reprlib.repr(spans.text[slice(*span)])} at {span} of the text at index "
                f"{rows[0].example} is {reason}"
            )
            if labelled:
                self._first_problem += f", and becomes {reprlib.repr(spans.text[slice(*labelled)])}"
        if self._on_misfit == "raise":
            raise KotokError(
                f"{self._first_problem}; fix it, or use on_misfit='adjust' or 'ignore'"
            )
        return labelled is not None

    def report(self) -> list[Misfit]:
        """Return the misfits, after one warning for all of them if the caller asked for that."""
        if self._misfits and self._on_misfit == "warn":
            counts = Counter(misfit.reason for misfit in self._misfits)
            summary = ", ".join(f"{count:,} {reason}" for reason, count in counts.items())
            warn(
                f"some spans do not fit the tokens ({summary}): {self._first_problem}; "
                "see the result's misfits, and give on_misfit='adjust' or 'ignore'"
            )
        return self._misfits


def checked_span(value: Any, text: str, example: int, *, with_kind: bool) -> Span:
    where = f"the span {reprlib.repr(value)} of the text at index {example}"
    try:
        start, end, *kinds = value
        start, end = operator.index(start), operator.index(end)
        kind_count = 1 if with_kind else 0
        if len(kinds) != kind_count or not all(isinstance(kind, str) for kind in kinds):
            raise ValueError
    except (TypeError, ValueError):
        form = "a list of (start, end, kind)" if with_kind else "(start, end) or None"
        raise KotokError(f"{where} has the wrong form; give {form} for each text") from None
    if not 0 <= start < end <= len(text):
        raise KotokError(
            f"{where} is empty or outside its {len(text):,} characters; "
            "give a start and an end as in the slice text[start:end]"
        )
    return start, end


def checked_list(name: str, values: Any, count: int | None = None, each: str = "text") -> list[Any]:
    if hasattr(values, "tolist"):  # arrays and tensors
        values = values.tolist()
    if isinstance(values, str | bytes | Mapping) or not isinstance(values, Iterable):
        raise KotokError(f"{name} is {reprlib.repr(values)}; give a list")
    items = list(values)
    if count not in (None, len(items)):
        raise KotokError(
            f"{name} has {len(items):,} items, not {count:,}; give one for each {each}"
        )
    return items


def _strip_span(text: str, start: int, end: int) -> Span | None:
    """Return the span without the white space at its ends, or None if nothing is left."""
    part = text[start:end].lstrip()
    start = end - len(part)
    return (start, start + len(part.rstrip())) if part else None
