"""The rule that gives a span its tokens, and the report of spans that do not fit them."""

import operator
import reprlib
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from kotok._util.arguments import check_choice
from kotok.errors import KotokError, warn
from kotok.model_input.placement import AlignedText, Placement
from kotok.normalizers.base import Span

_ON_MISFIT = ("warn", "adjust", "ignore", "raise")


class Misfit(NamedTuple):
    """A span that its labels would not give back."""

    example: int
    span: Span
    reason: str
    """`cut`: a token crosses its edge. `trimmed`: its edge is white space, or has no token.
    `truncated`: no row holds all of it."""
    labelled: Span | None
    """What the labels say in its place, if anything."""


class Ink:
    """The characters that each token answers for.

    Each belongs to the first token that holds any of it. White space at a token's ends does not
    count.
    """

    def __init__(self, aligned: AlignedText) -> None:
        self.spans: list[Span | None] = []
        """For each token; None for white space."""
        self.continuing: set[int] = set()
        """Tokens with only the later bytes or jamo of a character. They repeat its span."""
        self._owners: list[int] = []
        self._starts: list[int] = []
        self._ends: list[int] = []
        done = 0
        for token, (start, end) in enumerate(aligned.offsets):
            if span := _trimmed(aligned.text, max(start, done), end):
                self._owners.append(token)
                self._starts.append(span[0])
                self._ends.append(done := span[1])
            elif span := _trimmed(aligned.text, start, end):
                self.continuing.add(token)
            self.spans.append(span)

    def tokens(self, span: Span, earliest: int = 0) -> range:
        """Return the tokens from `earliest` on that have a character of `span`."""
        first = max(bisect_right(self._ends, span[0]), bisect_left(self._owners, earliest))
        last = bisect_left(self._starts, span[1]) - 1
        if first > last:
            return range(earliest, earliest)
        stop = self._owners[last] + 1
        while stop in self.continuing:
            stop += 1
        return range(self._owners[first], stop)

    def span(self, tokens: Iterable[int]) -> Span | None:
        inked = [span for token in tokens if (span := self.spans[token])]
        return (inked[0][0], max(end for _, end in inked)) if inked else None


class Fitting:
    """Collects the misfits of one call, and does with them what the caller chose."""

    def __init__(self, on_misfit: str) -> None:
        check_choice("on_misfit", on_misfit, _ON_MISFIT)
        self._on_misfit = on_misfit
        self._misfits: list[Misfit] = []
        self._first = ""

    def admits(self, text: str, ink: Ink, span: Span, tokens: range, rows: list[Placement]) -> bool:
        """Whether `tokens` are to be labelled as `span`."""
        labelled = ink.span(tokens)
        is_held = any(row.holds(tokens) for row in rows)
        if labelled == span and is_held:
            return True
        if tokens and not is_held:
            reason = "truncated"
        else:
            touched = ink.span(ink.tokens(span)) or span
            reason = "cut" if touched[0] < span[0] or touched[1] > span[1] else "trimmed"
        if not is_held or self._on_misfit == "ignore":
            labelled = None
        self._misfits.append(Misfit(rows[0].example, span, reason, labelled))
        if not self._first:
            self._first = (
                f"{reprlib.repr(text[slice(*span)])} at {span} of the text at index "
                f"{rows[0].example} is {reason}"
                + (f", and becomes {reprlib.repr(text[slice(*labelled)])}" if labelled else "")
            )
        if self._on_misfit == "raise":
            raise KotokError(f"{self._first}; mend it, or give on_misfit='adjust' or 'ignore'")
        return labelled is not None

    def report(self) -> list[Misfit]:
        if self._misfits and self._on_misfit == "warn":
            counts = Counter(misfit.reason for misfit in self._misfits)
            warn(
                "some spans do not fit the tokens "
                f"({', '.join(f'{n:,} {reason}' for reason, n in counts.items())}): {self._first}; "
                "see the result's misfits, and choose with on_misfit='adjust' or 'ignore'"
            )
        return self._misfits


def checked_span(value: Any, text: str, example: int, *, with_kind: bool) -> Span:
    where = f"the span {reprlib.repr(value)} of the text at index {example}"
    try:
        start, end, *rest = value
        start, end = operator.index(start), operator.index(end)
        if [isinstance(kind, str) for kind in rest] != [True] * with_kind:
            raise ValueError
    except (TypeError, ValueError):
        form = "a list of (start, end, kind)" if with_kind else "(start, end) or None"
        raise KotokError(f"{where} has the wrong form; give {form} for each text") from None
    if not 0 <= start < end <= len(text):
        raise KotokError(
            f"{where} is empty or outside its {len(text):,} characters; "
            "count Python characters from 0, and end after the last one"
        )
    return start, end


def listed(name: str, values: Any, count: int | None = None, each: str = "text") -> list[Any]:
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


def _trimmed(text: str, start: int, end: int) -> Span | None:
    part = text[start:end].lstrip()
    return (end - len(part), end - len(part) + len(part.rstrip())) if part else None
