"""Measures how much two tokenizers with the same vocabulary agree on some texts."""

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from kotok.core.alignment import Encoding
from kotok.errors import KotokError


@dataclass(frozen=True)
class Agreement:
    """How much a tokenizer agrees with another. `Tokenizer.agreement` returns it.

    Attributes:
        tokens: The share of the other tokenizer's tokens that this tokenizer also gives, with the
            same offsets.
        texts: The share of texts for which both give exactly the same ids.
        length: The number of this tokenizer's tokens, divided by the other's.

    Example:
        >>> standalone = kotok.load("mecab+bpe-8k").standalone()
        >>> print(standalone.agreement(["학교에서도 만났다"]))
        100.0% of tokens and 100.0% of texts are the same, with 1.000 times the tokens
    """

    tokens: float
    texts: float
    length: float

    def __str__(self) -> str:
        return (
            f"{self.tokens:.1%} of tokens and {self.texts:.1%} of texts are the same, "
            f"with {self.length:.3f} times the tokens"
        )


def agreement(
    align: Callable[[str], Encoding], align_other: Callable[[str], Encoding], texts: Iterable[str]
) -> Agreement:
    text_count = same_texts = our_tokens = their_tokens = same_tokens = 0
    for text in texts:
        ours, theirs = align(text), align_other(text)
        text_count += 1
        if ours.ids == theirs.ids:
            same_texts += 1
        our_tokens += len(ours)
        their_tokens += len(theirs)
        same_tokens += (_count_tokens(ours) & _count_tokens(theirs)).total()
    if not their_tokens:
        raise KotokError("there is no text to compare on; give a list of texts, or a path")
    return Agreement(same_tokens / their_tokens, same_texts / text_count, our_tokens / their_tokens)


def _count_tokens(encoding: Encoding) -> Counter[tuple[int, tuple[int, int]]]:
    return Counter(zip(encoding.ids, encoding.offsets, strict=True))
