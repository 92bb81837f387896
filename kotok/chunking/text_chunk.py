"""What `Tokenizer.chunk` returns."""

from typing import NamedTuple


class TextChunk(NamedTuple):
    """A part of a text that fits a token budget.

    Attributes:
        text: The slice of the whole text from `start` to `end`. It has no white space around it.
        start: Where the chunk starts in the whole text, in characters.
        end: Where the chunk ends in the whole text, in characters.

    Example:
        >>> kotok.load("mecab+bpe-32k").chunk("비가 온다. 우산을 챙겼다.", 6)[1]
        TextChunk(text='우산을 챙겼다.', start=7, end=15)
    """

    text: str
    start: int
    end: int
