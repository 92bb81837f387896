from collections.abc import Mapping

from kotok.learners.alphabet import FULL_HANGUL_SIZE, without_rare
from kotok.learners.base import Constraints, Learner
from kotok.learners.pruning import pruned
from kotok.learners.sentencepiece_trainer import longer_pieces, train_sentencepiece
from kotok.learners.subwords import SubwordLearner
from kotok.models import Bpe, FewestTokens, Model

# Four gave no shorter text.
_CANDIDATES_PER_PIECE = 2


class BpeLearner(SubwordLearner):
    """`bpe`: merges the most frequent pair of neighbours, again and again.

    Where pieces may span spaces, it learns too many, and keeps those that save the most tokens.
    """

    name = "bpe"

    def _learn(
        self, fragments: Mapping[str, int], alphabet: list[str], room: int, constraints: Constraints
    ) -> Model:
        fixed = [*constraints.white_space_pieces, *alphabet]
        if not constraints.spans_spaces:
            return Bpe([*fixed, *self._merges(fragments, room, constraints)])
        merges = self._merges(fragments, _CANDIDATES_PER_PIECE * room, constraints)
        uses = pruned(fixed, merges, room, fragments)
        return FewestTokens.from_uses(list(uses), list(uses.values()))

    def _merges(
        self, fragments: Mapping[str, int], room: int, constraints: Constraints
    ) -> list[str]:
        learned = train_sentencepiece(
            "bpe",
            fragments,
            room,
            constraints.max_piece_chars,
            constraints.mix_scripts,
            split_by_whitespace=not constraints.spans_spaces,
        )
        return without_rare(longer_pieces(learned, room), fragments, self.min_count)


def learns_first_pieces_of(smaller: Learner, larger: Learner) -> bool:
    """Whether `smaller` would learn exactly the first pieces of `larger` from the same counts."""
    if not (type(smaller) is BpeLearner and type(larger) is BpeLearner):
        return False
    # With the default coverage, the alphabet grows at FULL_HANGUL_SIZE.
    alphabet_grows = smaller.vocab_size < FULL_HANGUL_SIZE <= larger.vocab_size
    return (
        smaller.vocab_size <= larger.vocab_size
        and smaller.min_count == larger.min_count == 1
        and smaller.character_coverage == larger.character_coverage
        and not (alphabet_grows and smaller.character_coverage is None)
    )
