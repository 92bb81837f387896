import difflib
from abc import abstractmethod
from typing import ClassVar

from kotok.stages.base import Stage

Span = tuple[int, int]


class Normalizer(Stage):
    lossy: ClassVar[bool] = True
    """Whether it changes more than NFC does."""

    @abstractmethod
    def normalize(self, text: str) -> str:
        """Return the text that is tokenized, and that decoding gives back."""

    def source_spans(self, text: str) -> list[Span]:
        """Return, for each character of `normalize(text)`, the part of `text` that it came from.

        The spans cover `text` in order. Characters that were rewritten together share one.
        By default they are found by comparing the two texts, which is slow for a long one.
        """
        normalized = self.normalize(text)
        if normalized == text:
            return own_spans(0, len(text))
        spans: list[Span] = []
        differences = difflib.SequenceMatcher(None, text, normalized, autojunk=False)
        for kind, start, end, new_start, new_end in differences.get_opcodes():
            if kind == "equal" or end - start == new_end - new_start:
                spans += own_spans(start, end)
            else:
                spans += [(start, end)] * (new_end - new_start)
        return close_gaps(spans, len(text))


def own_spans(start: int, end: int) -> list[Span]:
    """Return the spans of characters that stay as they are."""
    return list(zip(range(start, end), range(start + 1, end + 1), strict=True))


def close_gaps(spans: list[Span], size: int) -> list[Span]:
    """Give deleted text to the character before it, or at the start to the one after it."""
    if not spans:
        return spans
    next_starts = [start for start, _ in spans[1:]] + [size]
    closed = [(start, max(end, at)) for (start, end), at in zip(spans, next_starts, strict=True)]
    closed[0] = (0, closed[0][1])
    return closed
