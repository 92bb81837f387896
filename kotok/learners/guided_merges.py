"""Learns byte-level merges that avoid marks, from nothing or after an existing merge list."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import TYPE_CHECKING

from kotok._util import native_module
from kotok.errors import KotokError
from kotok.learners.pair_scores import ReferencePairScores
from kotok.learners.piece_rules import NO_RULES, PieceRules
from kotok.models.byte_bpe import MAX_NATIVE_PIECES
from kotok.models.morph_bpe import Merge

if TYPE_CHECKING:
    from kotok._native import PairScores

DEFAULT_PENALTY = 12
MAX_PIECE_BYTES = 64

# Python can handle Ctrl-C only between batches.
_BATCH = 100_000
_SPACE_AFTER_TEXT = re.compile(rb"[^\0- ] ")


@dataclass(frozen=True)
class MergeRules:
    """What decides which merges are learned.

    Attributes:
        allows: Whether some bytes may become a piece.
        penalty: What an occurrence of a pair across a mark costs. Any other occurrence earns 1.
            With 0, the result is ordinary BPE.
        pieces: The user's rules. A pair's score must pass as the count of its piece.
    """

    allows: Callable[[bytes], bool] = lambda piece: True
    penalty: int = DEFAULT_PENALTY
    pieces: PieceRules = NO_RULES


def learn_guided_merges(
    unit_counts: Mapping[str, int],
    base: Sequence[Merge],
    count: int,
    rules: MergeRules,
    phrases_after: int | None = None,
) -> list[Merge]:
    """Return up to `count` merges to put after `base`. Each makes a new piece.

    The units start as the tokens that `base` gives, and each merge is applied everywhere, across
    marks too. So the learner sees just the tokens that encoding will give.

    If units hold several words, give `phrases_after`: how many merges to learn inside words, before
    merges may span spaces.
    """
    merges: list[Merge] = []
    try:
        if phrases_after is not None:
            # Words repeat and phrases do not, so this takes far less memory than whole units would.
            in_words = _merges(unit_counts, base, rules, cuts_words=True)
            merges += islice(in_words, min(phrases_after, count))
            del in_words
        in_units = _merges(unit_counts, [*base, *merges], rules, cuts_words=False)
        return [*merges, *islice(in_units, count - len(merges))]
    except OverflowError:
        raise KotokError(
            "the counts are too large for morphbpe; lower the weights, or set a memory cap, "
            "which leaves out the rarest units"
        ) from None


def _merges(
    unit_counts: Mapping[str, int], base: Sequence[Merge], rules: MergeRules, cuts_words: bool
) -> Iterator[Merge]:
    numbers = {bytes([byte]): byte for byte in range(256)}

    def number(piece: bytes) -> int:
        return numbers.setdefault(piece, len(numbers))

    numbered = [(number(left), number(right), number(left + right)) for left, right in base]
    scores_class = _pair_scores_class() if len(base) <= MAX_NATIVE_PIECES else ReferencePairScores
    scores = scores_class(numbered, rules.penalty, cuts_words)
    units, counts = iter(unit_counts), iter(unit_counts.values())
    while batch := tuple(islice(units, _BATCH)):
        scores.add(batch, list(islice(counts, _BATCH)))

    pieces = list(numbers)
    while best := scores.take_best():
        left, right, score = best
        if score < rules.pieces.lowest_count:
            return
        if not rules.pieces.is_frequent_pair(score, left == right):
            continue
        piece = pieces[left] + pieces[right]
        if piece not in numbers and _may_merge(pieces[left], pieces[right], rules):
            yield pieces[left], pieces[right]
            scores.merge(left, right)
            numbers[piece] = len(pieces)
            pieces.append(piece)


def _may_merge(left: bytes, right: bytes, rules: MergeRules) -> bool:
    piece = left + right
    ends_phrase_in_space = piece.endswith(b" ") and _SPACE_AFTER_TEXT.search(piece)
    if len(piece) > MAX_PIECE_BYTES or ends_phrase_in_space:
        return False
    if rules.penalty and not _respects_characters(left, right):
        return False
    return rules.pieces.allows_bytes(piece) and rules.allows(piece)


def _respects_characters(left: bytes, right: bytes) -> bool:
    """Whether a merge builds a character from its first byte on, or joins whole characters.

    Ordinary BPE also joins a part of a character to its neighbour. Most such pieces are only steps
    to other pieces, so they waste ids. A space may still join the start of a character, which
    saves a token in each word of a rare script.
    """
    if left == b" ":
        return True
    if _continues_character(right[0]):
        return not all(map(_continues_character, left))
    try:
        (left + right).decode()
    except UnicodeDecodeError:
        return False
    return True


def _continues_character(byte: int) -> bool:
    return 0x80 <= byte < 0xC0


def _pair_scores_class() -> "type[PairScores | ReferencePairScores]":
    if not native_module.is_built():
        return ReferencePairScores
    from kotok._native import PairScores

    return PairScores
