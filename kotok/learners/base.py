from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, ClassVar

from kotok._util.arguments import check_whole_number
from kotok.errors import KotokError
from kotok.models import Model
from kotok.models.base import MAX_PIECE_CHARS
from kotok.stages.layout import BYTE_PIECES, SPACE_MARKS, Layout

MAX_VOCAB_SIZE = 10_000_000

# Fixed, because cleaned corpora have no such runs to learn from. Doubled runs come before the
# others so that BPE, which merges in this order, builds long runs from the longest pieces.
_WHITE_SPACE_PIECES = (
    *(" " * length for length in (1, 2, 4, 8, 16, 3, 5, 6, 7)),
    *("\n" * length for length in (1, 2, 4, 3)),
    *("\t" * length for length in (1, 2, 4, 3)),
    *("\r", "\r\n", "\r\n\r\n", "\xa0", "\u3000"),
)


@dataclass(frozen=True)
class Constraints:
    """What the rest of the pipeline asks of a learner."""

    layout: Layout = field(default_factory=Layout)
    decomposed: bool = False
    """Whether Hangul comes as jamo."""
    mix_scripts: bool = False
    """Whether a piece may join letters, digits and punctuation, or letters of two scripts."""
    spans_spaces: bool = False
    """Whether units, and so pieces, may hold several eojeols. Only kotok's `bpe` is asked to."""
    from_corpus: bool = False
    """Whether kotok made the counts. They then need no check, and a `▁` in them is text."""

    @property
    def fixed_ids(self) -> int:
        """How many ids the special tokens and the bytes take. The model may have the rest."""
        return self.layout.fixed_ids

    @property
    def white_space_pieces(self) -> tuple[str, ...]:
        """The pieces for white space, which the unit counts leave out."""
        return tuple(p for p in _WHITE_SPACE_PIECES if self.layout.folds or "  " not in p)

    @property
    def reserved_spellings(self) -> tuple[str, ...]:
        """No piece may be spelled like one of these."""
        return (*self.layout.special_tokens, *BYTE_PIECES)

    @property
    def reserved_characters(self) -> set[str]:
        """No piece may hold one of these: a literal mark would be shown like a space."""
        return {SPACE_MARKS["fold"], self.layout.space_mark, "\0"}

    @property
    def max_piece_chars(self) -> int:
        return 48 if self.decomposed else 16

    def allowed_pieces(self, texts: Iterable[str]) -> Iterator[str]:
        """Yield those of `texts` that may become pieces as they are."""
        taken = {*self.reserved_spellings, *self.white_space_pieces}
        characters = self.reserved_characters
        for text in texts:
            if len(text) <= MAX_PIECE_CHARS and text not in taken and characters.isdisjoint(text):
                yield text


NO_CONSTRAINTS = Constraints()


class Learner(ABC):
    name: ClassVar[str]
    """The model's word in strategy names."""

    def __init__(self, vocab_size: int, *, min_count: int = 1) -> None:
        """`vocab_size` counts all ids. No piece occurs fewer than `min_count` times."""
        check_whole_number("the vocabulary size", vocab_size, 1, MAX_VOCAB_SIZE)
        check_whole_number("min_count", min_count, 1, 10**12)
        self.vocab_size = vocab_size
        self.min_count = min_count

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.vocab_size})"

    def settings(self) -> dict[str, Any]:
        """Return what the tokenizer file records of this learner, as JSON values."""
        return {"vocab_size": self.vocab_size, "min_count": self.min_count}

    @abstractmethod
    def learn(
        self, unit_counts: Mapping[str, int], constraints: Constraints = NO_CONSTRAINTS
    ) -> Model:
        """Return a model from how often each unit occurs.

        A unit has no white space but the U+0020 that it may start with.
        """

    def _room(self, taken: int, what: str) -> int:
        if self.vocab_size < taken:
            raise KotokError(
                f"{self.vocab_size:,} ids cannot hold {what}; ask for a size of at least {taken}"
            )
        return self.vocab_size - taken
