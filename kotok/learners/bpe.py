"""Learns BPE over characters, with sentencepiece."""

from collections.abc import Mapping

from kotok._util.stored_counts import StoredCounts
from kotok.learners.alphabet import FULL_HANGUL_SIZE
from kotok.learners.base import Constraints, Learner
from kotok.learners.frequent_merges import learn_frequent_merges
from kotok.learners.piece_rules import PieceRules, SteeredConstraints, rules_of
from kotok.learners.pruning import prune
from kotok.learners.sampling import sample_rows, sampling_threshold
from kotok.learners.subwords import SubwordLearner
from kotok.models import Bpe, FewestTokens, Model

# With four, encoded text was no shorter.
_CANDIDATES_PER_PIECE = 2
# Without a memory cap. Merging this much takes about 1.2 GB.
DEFAULT_SAMPLE_CHARS = 12_000_000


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
        rules = rules_of(constraints, self.min_count)
        required = [*constraints.white_space_pieces, *alphabet]
        if constraints.spans_spaces:
            candidates = _candidate_phrases(fragments, room, constraints, rules)
            uses = prune(required, candidates, room, fragments)
            return FewestTokens.from_uses(list(uses), list(uses.values()))
        max_chars, mix_scripts = constraints.max_piece_chars, constraints.mix_scripts
        merges = learn_frequent_merges(fragments, room, max_chars, mix_scripts, rules, rules.allows)
        return Bpe([*required, *merges])


def _candidate_phrases(
    fragments: Mapping[str, int], room: int, constraints: Constraints, rules: PieceRules
) -> list[str]:
    """Merging needs far more memory than pruning. So it may see a sample, and pruning sees all."""
    sample_chars = constraints.sample_chars if isinstance(constraints, SteeredConstraints) else None
    threshold = sampling_threshold(fragments, sample_chars or DEFAULT_SAMPLE_CHARS)
    sample = StoredCounts(sample_rows(fragments, threshold)) if threshold > 1 else fragments
    return learn_frequent_merges(
        sample,
        _CANDIDATES_PER_PIECE * room,
        constraints.max_piece_chars,
        constraints.mix_scripts,
        rules,
        rules.allows,
        counted_in=fragments,
        split_by_whitespace=False,
    )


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
