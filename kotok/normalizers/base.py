from abc import abstractmethod

from kotok.stage import Stage

Span = tuple[int, int]


class Normalizer(Stage):
    @abstractmethod
    def normalize(self, text: str) -> str:
        """Return the text that is tokenized, and that decoding gives back."""

    @abstractmethod
    def source_spans(self, text: str) -> list[Span]:
        """Return, for each character of `normalize(text)`, the part of `text` that it came from.

        The spans cover `text` in order. Characters that were rewritten together share one.
        """


def own_spans(start: int, end: int) -> list[Span]:
    """Return the spans of characters that stay as they are."""
    return list(zip(range(start, end), range(start + 1, end + 1), strict=True))
