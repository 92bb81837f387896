"""Learns a byte-level BPE whose merges keep nouns apart from their particles."""

import re
from collections.abc import Callable, Mapping
from typing import Any, ClassVar

from kotok._util.arguments import check_whole_number
from kotok.learners.base import NO_CONSTRAINTS, Constraints, Learner
from kotok.learners.guided_merges import DEFAULT_PENALTY, MergeRules, learn_guided_merges
from kotok.learners.piece_rules import rules_of
from kotok.learners.unit_counts import check_unit_counts
from kotok.models import MorphBpe
from kotok.models.byte_bpe import spell
from kotok.models.morph_bpe import merges_of
from kotok.text import marks

# Pieces that span spaces wait for this share of the ids. Earlier, they made language models worse.
SHARE_BEFORE_PHRASES = 0.85
_MAX_PENALTY = 1000


class MorphBpeLearner(Learner):
    r"""`morphbpe`: byte-level BPE that avoids merging a noun with its particle.

    In training, MeCab-ko marks each place where a noun meets its particle. Each step merges the
    pair with the highest score: its occurrences that cross no mark, minus `penalty` times those
    that cross one. The result is an ordinary BPE, which encodes with no analyzer.

    After `gpt-phrases`, the last 15% of the ids may span spaces.

    Args:
        vocab_size: The number of ids in the tokenizer, including special tokens and bytes.
        min_count: A pair must have at least this score, and at least 2.
        penalty: A whole number from 0 to 1,000. With 0, the result is ordinary BPE.

    Attributes:
        MARK: The character U+FDD0. Put it at the marked places, if you make the counts yourself.
        penalty: As given.

    Raises:
        KotokError: An argument has the wrong type, or is out of range.

    Example:
        >>> counts = {"학교" + kotok.learners.MorphBpeLearner.MARK + "에서": 5}
        >>> kotok.learners.MorphBpeLearner(400).learn(counts).segment("학교에서")
        ['학교', '에서']
        >>> kotok.learners.MorphBpeLearner(400, penalty=0).learn(counts).segment("학교에서")
        ['학교에서']
    """

    name = "morphbpe"
    MARK: ClassVar[str] = marks.MARK

    def __init__(
        self, vocab_size: int, *, min_count: int = 1, penalty: int = DEFAULT_PENALTY
    ) -> None:
        super().__init__(vocab_size, min_count=min_count)
        self.penalty = check_whole_number("penalty", penalty, 0, _MAX_PENALTY)

    def settings(self) -> dict[str, Any]:
        return {**super().settings(), "penalty": self.penalty}

    def learn(
        self, unit_counts: Mapping[str, int], constraints: Constraints = NO_CONSTRAINTS
    ) -> MorphBpe:
        unit_counts = check_unit_counts(unit_counts, constraints)
        model = first_pieces(constraints)
        taken = constraints.fixed_ids + len(model.pieces)
        room = self._ids_left(taken, "the special tokens, the bytes and white space")
        return extend_morph_bpe(model, unit_counts, room, constraints, self.penalty, self.min_count)


def first_pieces(constraints: Constraints) -> MorphBpe:
    """Return the model that learning starts from, with the runs of white space."""
    return MorphBpe([run for run in constraints.white_space_pieces if len(run) > 1])


def extend_morph_bpe(
    model: MorphBpe,
    unit_counts: Mapping[str, int],
    room: int,
    constraints: Constraints,
    penalty: int = DEFAULT_PENALTY,
    min_count: int = 1,
    *,
    phrases_after: int | None = None,
) -> MorphBpe:
    """Return `model` with up to `room` more pieces. See `learn_guided_merges` for the rule."""
    if phrases_after is None and constraints.spans_spaces:
        phrases_after = int(SHARE_BEFORE_PHRASES * room)
    allows, old_pieces = _piece_filter(constraints), set(model.piece_bytes())
    piece_rules = rules_of(constraints, min_count)
    rules = MergeRules(
        lambda piece: piece not in old_pieces and allows(piece), penalty, piece_rules
    )
    unit_counts = piece_rules.without_forbidden(unit_counts)
    merges = learn_guided_merges(unit_counts, merges_of(model), room, rules, phrases_after)
    return MorphBpe([*model.pieces, *(spell(left + right) for left, right in merges)])


def _piece_filter(constraints: Constraints) -> Callable[[bytes], bool]:
    """Return a test that refuses pieces which would be shown like some other id."""
    reserved_spellings = set(constraints.reserved_spellings)
    characters = "".join(constraints.reserved_characters)
    reserved_text = re.compile(f"[{characters}]|<0x[89A-F][0-9A-F]>")
    space_mark = constraints.layout.space_mark

    def allows(piece: bytes) -> bool:
        if reserved_text.search(piece.decode(errors="replace")):
            return False
        return spell(piece).replace(" ", space_mark) not in reserved_spellings

    return allows
