from collections.abc import Mapping

from kotok.learners.alphabet import WHITE_SPACE_PIECES
from kotok.learners.base import Learner
from kotok.learners.sentencepiece_trainer import longer_pieces, train_sentencepiece
from kotok.models import Bpe


class BpeLearner(Learner):
    """`bpe`: merges the most frequent pair of neighbours, again and again."""

    name = "bpe"

    def _learn(self, fragments: Mapping[str, int], alphabet: list[str], room: int) -> Bpe:
        merged = longer_pieces(train_sentencepiece("bpe", fragments, room), room)
        return Bpe([*WHITE_SPACE_PIECES, *alphabet, *merged])
