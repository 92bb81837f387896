"""The interface of normalizers, and helpers for their spans."""

import difflib
from abc import abstractmethod
from itertools import pairwise
from typing import ClassVar

from kotok.stages.base import Stage

Span = tuple[int, int]


class Normalizer(Stage):
    """The base class of stages that rewrite a text before it is cut into units.

    A subclass sets `name` and defines `normalize`. If its constructor takes arguments, it also
    defines `settings`. Pass the class to `kotok.register` to use it in strategy names and files.

    Attributes:
        name: The name of the stage in tokenizer files and in strategy names.
        lossy: Whether the normalizer changes more than NFC does.

    Example:
        >>> class NoTildes(kotok.normalizers.Normalizer):
        ...     name = "no_tildes"
        ...
        ...     def normalize(self, text):
        ...         return text.replace("~", "")
        >>> NoTildes().normalize("좋아~요")
        '좋아요'
        >>> NoTildes().source_spans("좋아~요")
        [(0, 1), (1, 3), (3, 4)]
    """

    lossy: ClassVar[bool] = True

    @abstractmethod
    def normalize(self, text: str) -> str:
        """Rewrite a text.

        Args:
            text: The caller's text, or the result of the normalizer before this one.

        Returns:
            The text that is tokenized, and that decoding gives back.

        Example:
            >>> kotok.normalizers.Lower().normalize("KTX 열차")
            'ktx 열차'
        """

    def source_spans(self, text: str) -> list[Span]:
        """Find where each character of `normalize(text)` came from. Offsets are built on this.

        The default method compares the two texts, which is slow for a long text. A subclass can
        override it to be faster or more exact.

        Args:
            text: The text before normalizing.

        Returns:
            A `(start, end)` span of `text` for each character of `normalize(text)`. The spans cover
            `text` in order. Characters that were rewritten together have the same span.

        Example:
            >>> kotok.normalizers.NFKC().source_spans("㈜한")  # the result is (주)한
            [(0, 1), (0, 1), (0, 1), (1, 2)]
        """
        normalized = self.normalize(text)
        if normalized == text:
            return own_spans(0, len(text))
        spans: list[Span] = []
        differences = difflib.SequenceMatcher(None, text, normalized, autojunk=False)
        for _, start, end, new_start, new_end in differences.get_opcodes():
            if end - start == new_end - new_start:
                spans += own_spans(start, end)
            else:
                spans += [(start, end)] * (new_end - new_start)
        return close_gaps(spans, len(text))


def own_spans(start: int, end: int) -> list[Span]:
    """Return the spans of characters that do not change: each is its own source."""
    return list(pairwise(range(start, end + 1)))


def close_gaps(spans: list[Span], size: int) -> list[Span]:
    """Add deleted text to the span before it, or to the first span if there is none before it."""
    if not spans:
        return spans
    neighbours = pairwise([*spans, (size, size)])
    closed = [(start, max(end, next_start)) for (start, end), (next_start, _) in neighbours]
    closed[0] = (0, closed[0][1])
    return closed
