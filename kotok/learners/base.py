"""The interface of a learner, and the constraints that a pipeline gives it."""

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
MAX_MIN_COUNT = 10**12

# These pieces are fixed, because cleaned corpora have no such runs to learn from. BPE merges in
# this order, so lengths that double come first, and long runs are built from the longest pieces.
_WHITE_SPACE_PIECES = (
    *(" " * length for length in (1, 2, 4, 8, 16, 3, 5, 6, 7)),
    *("\n" * length for length in (1, 2, 4, 3)),
    *("\t" * length for length in (1, 2, 4, 3)),
    *("\r", "\r\n", "\r\n\r\n", "\xa0", "\u3000"),
)


@dataclass(frozen=True)
class Constraints:
    """What the rest of the pipeline requires of a learner. kotok passes it to `Learner.learn`.

    Args:
        layout: The tokenizer's choices about special tokens, spaces and byte fallback. The
            default has no special tokens, folds spaces, and has byte fallback.
        decomposed: Whether Hangul comes as jamo.
        mix_scripts: Whether a piece may join letters, digits and punctuation, or two scripts.
        spans_spaces: Whether a unit, and so a piece, may hold several eojeols. kotok sets it only
            for its own `bpe` and `morphbpe`.
        from_corpus: Whether kotok made the counts. They then need no check, and a `▁` in them is
            ordinary text.

    Example:
        >>> constraints = kotok.learners.Constraints(decomposed=True)
        >>> constraints.fixed_ids, constraints.max_piece_chars
        (256, 48)
    """

    layout: Layout = field(default_factory=Layout)
    decomposed: bool = False
    mix_scripts: bool = False
    spans_spaces: bool = False
    from_corpus: bool = False

    @property
    def fixed_ids(self) -> int:
        """How many ids the special tokens and the bytes take. The model may have the rest.

        Example:
            >>> kotok.learners.Constraints().fixed_ids
            256
        """
        return self.layout.fixed_ids

    @property
    def white_space_pieces(self) -> tuple[str, ...]:
        """The pieces for white space. Unit counts have none, so put these first in your model.

        Example:
            >>> kotok.learners.Constraints().white_space_pieces[:3]
            (' ', '  ', '    ')
        """
        if self.layout.spaces != "token":
            return _WHITE_SPACE_PIECES
        return tuple(piece for piece in _WHITE_SPACE_PIECES if "  " not in piece)

    @property
    def reserved_spellings(self) -> tuple[str, ...]:
        """The special tokens and the names of the bytes. No piece may equal one of them.

        Example:
            >>> "<0xEA>" in kotok.learners.Constraints().reserved_spellings
            True
        """
        return (*self.layout.special_tokens, *BYTE_PIECES)

    @property
    def reserved_characters(self) -> set[str]:
        """The characters that no piece may hold: NUL, and the marks that show a space.

        Example:
            >>> "▁" in kotok.learners.Constraints().reserved_characters
            True
        """
        return {SPACE_MARKS["fold"], self.layout.space_mark, "\0"}

    @property
    def max_piece_chars(self) -> int:
        """The most characters in a piece that `bpe`, `unigram` or `wordpiece` learns.

        Example:
            >>> kotok.learners.Constraints().max_piece_chars
            16
        """
        return 48 if self.decomposed else 16

    def allowed_pieces(self, texts: Iterable[str]) -> Iterator[str]:
        """Select the texts that may become pieces as they are.

        Args:
            texts: The candidates, such as the units of the counts.

        Yields:
            Each text of at most 256 characters that has no reserved character, and is neither a
            reserved spelling nor a white space piece. In training, it also follows the user's
            `forbid` and `digits`.

        Example:
            >>> list(kotok.learners.Constraints().allowed_pieces([" 학교", "▁학교", "<0xEA>"]))
            [' 학교']
        """
        taken = {*self.reserved_spellings, *self.white_space_pieces}
        characters = self.reserved_characters
        for text in texts:
            if len(text) <= MAX_PIECE_CHARS and text not in taken and characters.isdisjoint(text):
                yield text


NO_CONSTRAINTS = Constraints()


class Learner(ABC):
    """The base class of learners, which make a model from how often each unit occurs.

    A learner never sees the corpus, only the counts of its units. That keeps every piece inside a
    unit, and lets one set of counts train many tokenizers.

    To write your own:

    1. Set `name`, in lower case and with `_` or `.` in it.
    2. Define `learn`. It may return a built-in model, or a registered `Model` of your own.
    3. If `__init__` takes more arguments, add them to `settings`.
    4. Decorate the class with `kotok.register`.

    Pass your pieces through `Constraints.allowed_pieces`, or kotok refuses a model that breaks
    `forbid` or `digits`. How often a piece must occur is up to your learner.

    Args:
        vocab_size: The number of ids in the tokenizer, including special tokens and bytes.
        min_count: A piece must occur at least this many times.

    Attributes:
        name: The name of the learner in strategies, such as `bpe`.
        vocab_size, min_count: As given.

    Raises:
        KotokError: An argument is not a whole number, or is out of range.

    Example:
        >>> @kotok.register
        ... class LongestUnits(kotok.learners.Learner):
        ...     name = "longest_units"
        ...     def learn(self, unit_counts, constraints):
        ...         units = sorted(constraints.allowed_pieces(unit_counts), key=len, reverse=True)
        ...         pieces = [*constraints.white_space_pieces, *units]
        ...         room = self.vocab_size - constraints.fixed_ids
        ...         return kotok.models.WholeUnits(pieces[:room])
        >>> tok = kotok.train(["큰 도서관"], "eojeol+longest_units-286")
        >>> "▁도서관" in tok, "▁큰" in tok
        (True, False)
    """

    name: ClassVar[str]

    def __init__(self, vocab_size: int, *, min_count: int = 1) -> None:
        self.vocab_size = check_whole_number("the vocabulary size", vocab_size, 1, MAX_VOCAB_SIZE)
        self.min_count = check_whole_number("min_count", min_count, 1, MAX_MIN_COUNT)

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.vocab_size})"

    def settings(self) -> dict[str, Any]:
        """Return what a tokenizer file records of this learner.

        Returns:
            The arguments of `__init__`, as JSON values.

        Example:
            >>> kotok.learners.BpeLearner(8000, min_count=2).settings()
            {'vocab_size': 8000, 'min_count': 2, 'character_coverage': 0.9995}
        """
        return {"vocab_size": self.vocab_size, "min_count": self.min_count}

    @abstractmethod
    def learn(
        self, unit_counts: Mapping[str, int], constraints: Constraints = NO_CONSTRAINTS
    ) -> Model:
        """Make a model from how often each unit occurs.

        Args:
            unit_counts: The count of each unit, a whole number from 1. A unit that starts an eojeol
                starts with a space (U+0020, not `▁`), and a unit has no other white space.
            constraints: Which ids are already taken, and what no piece may hold.

        Returns:
            A model of at most `vocab_size - constraints.fixed_ids` pieces. It has fewer if the
            counts have too little text.

        Raises:
            KotokError: A unit or a count is not valid, or `vocab_size` is too small for the
                pieces that every model needs.

        Example:
            >>> model = kotok.learners.BpeLearner(400).learn({" 책방": 3, " 책": 1})
            >>> model.segment(" 책방에")
            [' 책방', '에']
        """

    def _ids_left(self, taken: int, needs: str, has_optional_bytes: bool = False) -> int:
        if self.vocab_size >= taken:
            return self.vocab_size - taken
        fix = f"ask for a size of at least {taken}"
        # An unknown token may need one of the ids that the bytes leave.
        if has_optional_bytes and self.vocab_size > taken - len(BYTE_PIECES):
            fix += (
                f", or free {len(BYTE_PIECES)} ids with byte_fallback=False (--no-byte-fallback), "
                "which loses any text that has no piece"
            )
        raise KotokError(f"{self.vocab_size:,} ids cannot hold {needs}; {fix}")
