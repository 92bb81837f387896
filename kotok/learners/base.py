from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import Any, ClassVar

from kotok.errors import KotokError
from kotok.learners.alphabet import (
    CHARACTER_COVERAGE,
    WHITE_SPACE_PIECES,
    choose_alphabet,
    learnable_fragments,
)
from kotok.models import Model
from kotok.vocabulary import BYTE_PIECES

_MAX_VOCAB_SIZE = 10_000_000


class Learner(ABC):
    name: ClassVar[str]
    """The model's word in strategy names."""

    def __init__(self, vocab_size: int) -> None:
        """`vocab_size` counts all ids: special tokens, bytes, white space and learned pieces."""
        if not isinstance(vocab_size, int) or not 0 < vocab_size <= _MAX_VOCAB_SIZE:
            raise KotokError(
                f"the vocabulary size is {vocab_size!r}; give a whole number up to "
                f"{_MAX_VOCAB_SIZE:,}, such as 16000 (16k)"
            )
        self.vocab_size = vocab_size

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.vocab_size})"

    def settings(self) -> dict[str, Any]:
        return {"vocab_size": self.vocab_size, "character_coverage": CHARACTER_COVERAGE}

    def learn(self, unit_counts: Mapping[str, int], special_tokens: Sequence[str]) -> Model:
        """Return a model that leaves room for the special tokens, and has no piece spelled as one.

        A unit has no white space but the U+0020 that it may start with.
        """
        alphabet = choose_alphabet(unit_counts, special_tokens, self.vocab_size)
        fixed_ids = len(special_tokens) + len(BYTE_PIECES) + len(WHITE_SPACE_PIECES)
        smallest = fixed_ids + len(alphabet)
        if self.vocab_size < smallest:
            raise KotokError(
                f"{self.vocab_size:,} ids cannot hold this corpus's alphabet of "
                f"{len(alphabet):,} characters and the {fixed_ids} ids for special tokens, bytes "
                f"and white space; ask for a size of at least {smallest}"
            )
        fragments = learnable_fragments(unit_counts, alphabet, special_tokens)
        return self._learn(fragments, alphabet, self.vocab_size - smallest)

    @abstractmethod
    def _learn(self, fragments: Mapping[str, int], alphabet: list[str], room: int) -> Model:
        """Return a model of the white space pieces, `alphabet` and up to `room` longer pieces."""
