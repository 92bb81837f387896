"""Chooses the alphabet: the characters that get a piece of their own."""

from collections import Counter
from collections.abc import Mapping

from kotok.learners.base import Constraints
from kotok.learners.piece_rules import rules_of

# Rarer characters are left to byte fallback. 0.9999 spends 2,500 more ids, mostly on rare Hanja,
# and makes held-out text 11% longer at 8k.
CHARACTER_COVERAGE = 0.9995

# From this size on, everyday Hangul gets pieces even if it is rare in the corpus (봬요). In a
# smaller vocabulary, those few hundred ids save more tokens as longer pieces.
FULL_HANGUL_SIZE = 16_000

# sentencepiece drops any line that has this character.
_UNLEARNABLE = "▅"


def count_characters(unit_counts: Mapping[str, int], constraints: Constraints) -> Counter[str]:
    """Count the characters that may be in a piece, other than the space."""
    counts: Counter[str] = Counter()
    for unit, count in unit_counts.items():
        for char in unit:
            counts[char] += count
    special_tokens = constraints.layout.special_tokens
    for excluded in (" ", _UNLEARNABLE, *constraints.reserved_characters, *special_tokens):
        del counts[excluded]
    for forbidden in list(filter(rules_of(constraints).forbids, counts)):
        del counts[forbidden]
    return counts


def choose_alphabet(
    char_counts: Counter[str], coverage: float | None, vocab_size: int, decomposed: bool
) -> list[str]:
    """Return the characters that get a piece of their own, the most frequent first.

    If `coverage` is None, this uses the default coverage, and also keeps common kinds of Hangul.
    """

    def is_always_kept(char: str) -> bool:
        is_jamo = decomposed and "\u1100" <= char <= "\u11c2"
        return is_jamo or (vocab_size >= FULL_HANGUL_SIZE and _is_everyday_hangul(char))

    alphabet = []
    uncovered = char_counts.total() * (coverage or CHARACTER_COVERAGE)
    for char, count in by_frequency(char_counts):
        if uncovered > 0 or (coverage is None and is_always_kept(char)):
            alphabet.append(char)
        uncovered -= count
    return alphabet


def by_frequency(counts: Mapping[str, int]) -> list[tuple[str, int]]:
    """Sort by count, then by text. Unlike `most_common`, this ignores the order of the corpus."""
    return sorted(counts.items(), key=lambda item: (-item[1], item[0]))


def _is_everyday_hangul(char: str) -> bool:
    """Whether `char` is a modern jamo as it is typed, or among the 2,350 syllables of KS X 1001."""
    return "ㄱ" <= char <= "ㅣ" or ("가" <= char <= "힣" and len(char.encode("euc-kr")) == 2)
