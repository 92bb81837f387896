"""Learns BPE over UTF-8 bytes, with sentencepiece."""

from collections.abc import Mapping

from kotok.learners.alphabet import count_characters
from kotok.learners.base import NO_CONSTRAINTS, Constraints, Learner
from kotok.learners.fragments import count_fragments, split_scripts
from kotok.learners.frequent_merges import learn_frequent_merges
from kotok.learners.piece_rules import rules_of
from kotok.learners.unit_counts import check_unit_counts
from kotok.models import ByteBpe
from kotok.models.byte_bpe import as_characters, spell

BYTES_PER_SYLLABLE = 3

# sentencepiece learns on text, so a letter stands in for each byte except the space.
_TO_LETTERS = {byte: 0x100 + byte for byte in range(256) if byte != ord(" ")}
_FROM_LETTERS = {letter: byte for byte, letter in _TO_LETTERS.items()}


class ByteBpeLearner(Learner):
    """`bbpe`: BPE over UTF-8 bytes. It needs no alphabet, and a piece may end inside a syllable.

    Args:
        vocab_size: The number of ids in the tokenizer, including special tokens and bytes.
        min_count: A piece must occur at least this many times. Even with 1, no piece of two
            characters or more is learned from a string seen once.

    Raises:
        KotokError: An argument has the wrong type, or is out of range.

    Example:
        >>> kotok.learners.ByteBpeLearner(400).learn({"가": 3, "각": 2}).segment("가간")
        ['가', '<0xEA><0xB0>', '<0x84>']
    """

    name = "bbpe"

    def learn(
        self, unit_counts: Mapping[str, int], constraints: Constraints = NO_CONSTRAINTS
    ) -> ByteBpe:
        unit_counts = check_unit_counts(unit_counts, constraints)
        white_space = [piece for piece in constraints.white_space_pieces if len(piece.encode()) > 1]
        fixed_ids = constraints.fixed_ids + len(white_space)
        room = self._ids_left(fixed_ids, "the special tokens, the bytes and white space")

        characters = count_characters(unit_counts, constraints)
        runs = split_scripts(count_fragments(unit_counts, characters, constraints), constraints)
        letters = {as_characters(run).translate(_TO_LETTERS): count for run, count in runs.items()}
        max_bytes = BYTES_PER_SYLLABLE * constraints.max_piece_chars
        rules = rules_of(constraints, self.min_count)

        def allows(piece: str) -> bool:
            return rules.allows_bytes(_bytes_of(piece))

        merges = learn_frequent_merges(letters, room, max_bytes, True, rules, allows)
        return ByteBpe([*white_space, *(spell(_bytes_of(piece)) for piece in merges)])


def _bytes_of(letters: str) -> bytes:
    return letters.translate(_FROM_LETTERS).encode("latin-1")


class SingleBytesLearner(Learner):
    """The learner for the `byte` pre-tokenizer, which leaves nothing to learn."""

    name = "byte"

    def learn(
        self, unit_counts: Mapping[str, int], constraints: Constraints = NO_CONSTRAINTS
    ) -> ByteBpe:
        self._ids_left(constraints.fixed_ids, "the special tokens and the bytes")
        return ByteBpe([])
