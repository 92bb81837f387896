"""The pieces that every learner starts from, and the text that it may learn longer ones from."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence

from kotok.vocabulary import SPACE_MARK

# Rarer characters are left to byte fallback. 0.9999 spends 2,500 more ids, mostly on rare Hanja,
# and makes held-out text 11% longer at 8k.
CHARACTER_COVERAGE = 0.9995

# From this size on, everyday Hangul gets pieces however rare it is in the corpus (봬요). Below
# it, the few hundred ids do more good as longer pieces.
_FULL_HANGUL_SIZE = 16_000

# Fixed, because cleaned corpora have no such runs to learn from. Doubled runs come before the
# others so that BPE, which merges in this order, builds long runs from the longest pieces.
WHITE_SPACE_PIECES = (
    *(" " * length for length in (1, 2, 4, 8, 16, 3, 5, 6, 7)),
    *("\n" * length for length in (1, 2, 4, 3)),
    *("\t" * length for length in (1, 2, 4, 3)),
    *("\r", "\r\n", "\r\n\r\n", "\xa0", "\u3000"),
)

# A literal ▁ would be shown like a space. sentencepiece drops NUL, and any line that has ▅.
_ALWAYS_BYTES = (SPACE_MARK, "▅", "\0")

# sentencepiece skips long lines, and its Unigram trainer stalls on long words.
_MAX_FRAGMENT_CHARS = 64


def choose_alphabet(
    unit_counts: Mapping[str, int], special_tokens: Sequence[str], vocab_size: int
) -> list[str]:
    """Return the characters that get a piece of their own, the most frequent first."""
    char_counts: Counter[str] = Counter()
    for unit, count in unit_counts.items():
        for char in unit:
            char_counts[char] += count
    for excluded in (" ", *_ALWAYS_BYTES, *special_tokens):
        del char_counts[excluded]

    alphabet = []
    uncovered = char_counts.total() * CHARACTER_COVERAGE
    for char, count in sorted(char_counts.items(), key=lambda item: (-item[1], item[0])):
        if uncovered > 0 or (vocab_size >= _FULL_HANGUL_SIZE and _is_everyday_hangul(char)):
            alphabet.append(char)
        uncovered -= count
    return alphabet


def _is_everyday_hangul(char: str) -> bool:
    """A modern jamo as it is typed, or one of the 2,350 syllables of KS X 1001."""
    return "ㄱ" <= char <= "ㅣ" or ("가" <= char <= "힣" and len(char.encode("euc-kr")) == 2)


def learnable_fragments(
    unit_counts: Mapping[str, int], alphabet: Sequence[str], special_tokens: Sequence[str]
) -> Counter[str]:
    """Count the short runs of `alphabet` in the units, broken where they spell a special token."""
    fragment = re.compile(f"[ {re.escape(''.join(alphabet))}]{{1,{_MAX_FRAGMENT_CHARS}}}")
    spellings = "|".join(map(re.escape, special_tokens)) or "(?!)"
    first_char_of_special = re.compile(f"(?={spellings}).")
    fragments: Counter[str] = Counter()
    for unit, count in unit_counts.items():
        for text in fragment.findall(first_char_of_special.sub(_add_break, unit)):
            fragments[text] += count
    return fragments


def _add_break(char: re.Match[str]) -> str:
    return char.group() + "\0"
