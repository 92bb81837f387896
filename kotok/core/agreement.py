"""How far two tokenizers with the same ids differ on a text."""

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from kotok.core.alignment import Encoding
from kotok.errors import KotokError


@dataclass(frozen=True)
class Agreement:
    tokens: float
    """The share of the other's tokens that this one gives too, at the same place."""
    texts: float
    """The share of texts that get the very same ids."""
    length: float
    """This one's tokens for each of the other's."""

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
        same_texts += ours.ids == theirs.ids
        our_tokens += len(ours)
        their_tokens += len(theirs)
        same_tokens += (_placed(ours) & _placed(theirs)).total()
    if not their_tokens:
        raise KotokError("there is no text to compare on; give a list of texts, or a path")
    return Agreement(same_tokens / their_tokens, same_texts / text_count, our_tokens / their_tokens)


def _placed(encoding: Encoding) -> Counter[tuple[int, tuple[int, int]]]:
    return Counter(zip(encoding.ids, encoding.offsets, strict=True))
