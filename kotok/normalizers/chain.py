"""Runs several normalizers as one."""

import reprlib
from collections.abc import Callable, Sequence

from kotok.errors import KotokError
from kotok.normalizers.base import Normalizer, Span
from kotok.normalizers.decomposers import NFD, Decomposer
from kotok.normalizers.identity import Identity
from kotok.normalizers.unicode_forms import NFC, NFKC


class Chain:
    """Runs `stages` in order, except that a decomposer runs last.

    NFC is added at the start, unless one of the stages is `Identity`, `NFC` or `NFKC`.
    """

    def __init__(self, stages: Sequence[Normalizer]) -> None:
        _check_conflicts(stages)
        if not any(type(stage) in (Identity, NFC, NFKC) for stage in stages):
            stages = [NFC(), *stages]
        self.stages = tuple(sorted(stages, key=lambda stage: isinstance(stage, Decomposer)))
        last = self.stages[-1]
        self.decomposer = last if isinstance(last, Decomposer) else None
        self.normalize: Callable[[str], str] = self._run if len(stages) > 1 else last.normalize

    def __reduce__(self) -> tuple[type["Chain"], tuple[Sequence[Normalizer]]]:
        return Chain, (self.stages,)

    @property
    def words(self) -> list[str]:
        """The words for these stages in a strategy name, without an `nfc` that is implied."""
        words = [stage.word for stage in self.stages]
        return words[1:] if words[0] == NFC.name and NFKC.name not in words else words

    def source_spans(self, text: str) -> list[Span]:
        spans: list[Span] | None = None
        for stage in self.stages:
            normalized = _normalize(stage, text)
            if spans is None or normalized != text:
                step = stage.source_spans(text)
                if len(step) != len(normalized):
                    raise KotokError(
                        f"{stage!r} gave {len(step)} spans for {len(normalized)} characters; "
                        "make source_spans return one span for each character"
                    )
                spans = step if spans is None else [_trace_back(span, spans) for span in step]
            text = normalized
        return spans or []

    def _run(self, text: str) -> str:
        for stage in self.stages:
            text = _normalize(stage, text)
        return text


def _normalize(stage: Normalizer, text: str) -> str:
    normalized = stage.normalize(text)
    if not isinstance(normalized, str):
        raise KotokError(f"{stage!r} gave {reprlib.repr(normalized)}; make normalize return a str")
    return normalized


def _trace_back(span: Span, spans: list[Span]) -> Span:
    """Return the source of a span of a normalized text, whose characters came from `spans`."""
    start, end = span
    if start < end:
        return spans[start][0], spans[end - 1][1]
    edge = spans[start - 1][1] if start else 0  # an inserted character has no source
    return edge, edge


def _check_conflicts(stages: Sequence[Normalizer]) -> None:
    decomposers = [stage.word for stage in stages if isinstance(stage, Decomposer)]
    if len(decomposers) > 1:
        raise KotokError(
            f"the normalizers {' and '.join(decomposers)} both decompose Hangul; "
            "choose one of: nfd, jamo, jamo-content"
        )
    forms = [stage.word for stage in stages if type(stage) in (NFC, NFKC, NFD)]
    if forms and Identity in map(type, stages):
        raise KotokError(
            f"the normalizer none keeps the text as it is, and {forms[0]} does not; remove one of "
            "them, or combine none only with: jamo, jamo-content, lower, repeats"
        )
