"""Learns BPE over characters, with sentencepiece."""

from collections.abc import Mapping

from kotok.learners.alphabet import FULL_HANGUL_SIZE
from kotok.learners.base import Constraints, Learner
from kotok.learners.frequent_merges import learn_frequent_merges
from kotok.learners.piece_rules import rules_of
from kotok.learners.pruning import prune
from kotok.learners.subwords import SubwordLearner
from kotok.models import Bpe, FewestTokens, Model

# With four, encoded text was no shorter.
_CANDIDATES_PER_PIECE = 2


class BpeLearner(SubwordLearner):
    """`bpe`: merges the most frequent pair of neighbours, again and again.

    After `mecab-nouns` or `sentence`, pieces may span eojeols. It then learns twice as many pieces
    as it needs, keeps those that save the most tokens, and returns a `FewestTokens` model.

    Args:
        vocab_size: The number of ids in the tokenizer, including special tokens and bytes.
        min_count: A piece must occur at least this many times. Even with 1, no piece of two
            characters or more is learned from a string seen once.
        character_coverage: The share of the corpus's characters that have a piece, from 0.5 to 1.
            None means 0.9995, and also keeps rare jamo and, from 16,000 ids on, everyday Hangul.

    Raises:
        KotokError: An argument has the wrong type, or is out of range.

    Example:
        >>> counts = {"low": 5, "lower": 2, "newest": 6, "widest": 3}
        >>> kotok.learners.BpeLearner(400).learn(counts).learned_pieces[:2]
        ('es', 'est')
    """

    name = "bpe"

    def _learn(
        self, fragments: Mapping[str, int], alphabet: list[str], room: int, constraints: Constraints
    ) -> Model:
        merge_count = _CANDIDATES_PER_PIECE * room if constraints.spans_spaces else room
        rules = rules_of(constraints, self.min_count)
        merges = learn_frequent_merges(
            fragments,
            merge_count,
            constraints.max_piece_chars,
            constraints.mix_scripts,
            rules,
            rules.allows,
            split_by_whitespace=not constraints.spans_spaces,
        )
        required = [*constraints.white_space_pieces, *alphabet]
        if not constraints.spans_spaces:
            return Bpe([*required, *merges])
        uses = prune(required, merges, room, fragments)
        return FewestTokens.from_uses(list(uses), list(uses.values()))


def learns_first_pieces_of(smaller: Learner, larger: Learner) -> bool:
    """Whether `smaller` would learn exactly the first pieces of `larger` from the same counts.

    This holds only if `larger` fills its size, since rare merges are dropped wherever they stand.
    """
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
