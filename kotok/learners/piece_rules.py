"""The rules for learned pieces: how often they occur, their digits, and forbidden strings."""

import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace

from kotok.learners.base import Constraints
from kotok.learners.forbidden import ForbiddenStrings, HashedStrings


@dataclass(frozen=True)
class PieceRules:
    """What every learned piece must satisfy.

    Attributes:
        min_count: The lowest count of a piece. Whatever it is, no piece of two characters or more
            is learned from a string seen once.
        weights: The weights of the corpus's parts. A string seen once has one of these counts.
        digits: The most digits in a piece, or None for no limit.
        forbidden: The strings that this run was told to keep out.
        forbidden_earlier: Those that the base's file records.
    """

    min_count: int = 1
    weights: frozenset[int] = frozenset()
    digits: int | None = None
    forbidden: ForbiddenStrings = field(default_factory=ForbiddenStrings)
    forbidden_earlier: tuple[HashedStrings, ...] = ()

    @property
    def lowest_count(self) -> int:
        """No string below this count is frequent."""
        return max(2, self.min_count)

    @property
    def restricts_text(self) -> bool:
        """Whether `allows` may refuse a piece."""
        return bool(self.digits or self.forbidden or self.forbidden_earlier)

    def is_frequent(self, count: int) -> bool:
        """Whether a string with this count may become a piece."""
        return count >= self.lowest_count and count not in self.weights

    def is_frequent_pair(self, count: int, are_equal: bool) -> bool:
        """The same for two neighbouring tokens. One `aaa` counts as two pairs of `a` and `a`."""
        without_overlaps = (count + 1) // 2 if are_equal else count
        return self.is_frequent(count) and self.is_frequent(without_overlaps)

    def allows(self, piece: str) -> bool:
        """Whether a piece has neither too many digits nor a forbidden string."""
        if not self.restricts_text:
            return True
        return not (self.has_too_many_digits(piece) or self.forbids(piece))

    def allows_bytes(self, piece: bytes) -> bool:
        return self.allows(text_of(piece))

    def has_too_many_digits(self, piece: str) -> bool:
        if self.digits is None or len(piece) <= self.digits:
            return False
        return sum(unicodedata.category(char)[0] == "N" for char in piece) > self.digits

    def forbids(self, text: str) -> bool:
        earlier = (strings.occur_in(text) for strings in self.forbidden_earlier)
        return self.forbidden.occur_in(text) or any(earlier)

    def without_forbidden(self, unit_counts: Mapping[str, int]) -> Mapping[str, int]:
        """Put NUL in place of each forbidden string, so that not even its parts are learned."""
        if not self.forbidden:
            return unit_counts
        counts: Counter[str] = Counter()
        for unit, count in unit_counts.items():
            counts[self.forbidden.hidden_in(unit)] += count
        return counts


NO_RULES = PieceRules()


@dataclass(frozen=True)
class SteeredConstraints(Constraints):
    """The constraints that kotok passes. The rules are here, since `Constraints` is public."""

    rules: PieceRules = NO_RULES
    sample_chars: int | None = None
    """How many characters of phrases `bpe` may learn its merges from. None means the default."""

    def allowed_pieces(self, texts: Iterable[str]) -> Iterator[str]:
        return filter(self.rules.allows, super().allowed_pieces(texts))


def rules_of(constraints: Constraints, min_count: int = 1) -> PieceRules:
    """Return the rules in `constraints`, with a learner's own `min_count` if that is higher."""
    rules = constraints.rules if isinstance(constraints, SteeredConstraints) else NO_RULES
    return replace(rules, min_count=max(rules.min_count, min_count))


def text_of(piece: bytes) -> str:
    """Return a byte-level piece in the form that the rules check."""
    return piece.decode(errors="replace")
