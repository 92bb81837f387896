"""Fragments: the parts of the units that pieces of two characters or more may be learned from."""

import functools
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import groupby

from kotok.learners.base import Constraints

# sentencepiece skips long lines, and its Unigram trainer stalls on long words.
_MAX_FRAGMENT_CHARS = 64


def count_fragments(
    unit_counts: Mapping[str, int], alphabet: Iterable[str], constraints: Constraints
) -> Counter[str]:
    """Count the short runs of `alphabet` in the units. No run holds a whole reserved spelling."""
    fragment = re.compile(f"[ {re.escape(''.join(alphabet))}]{{1,{_MAX_FRAGMENT_CHARS}}}")
    groups = groupby(sorted(constraints.reserved_spellings), key=lambda token: token[0])
    reserved_by_start = {char: tuple(tokens) for char, tokens in groups}
    possible_start = re.compile(f"[{re.escape(''.join(reserved_by_start))}]")

    def break_if_reserved(match: re.Match[str]) -> str:
        is_reserved = match.string.startswith(reserved_by_start[match[0]], match.start())
        return match[0] + "\0" if is_reserved else match[0]  # NUL is in no alphabet

    fragments: Counter[str] = Counter()
    for unit, count in unit_counts.items():
        for text in fragment.findall(possible_start.sub(break_if_reserved, unit)):
            fragments[text] += count
    return fragments


def split_scripts(fragments: Mapping[str, int], constraints: Constraints) -> Mapping[str, int]:
    """Unless scripts may mix, split between Hangul, Hanja, other letters, digits and the rest."""
    if constraints.mix_scripts:
        return fragments
    runs: Counter[str] = Counter()
    for text, count in fragments.items():
        space = " " if text.startswith(" ") else ""
        for _, chars in groupby(text.removeprefix(" "), key=_script_of):
            runs[space + "".join(chars)] += count
            space = ""
    return runs


@functools.cache
def _script_of(char: str) -> str:
    category = unicodedata.category(char)[0]
    if category not in "LM":
        return "digit" if category == "N" else "other"
    script = unicodedata.name(char, "").partition(" ")[0]
    return script if script in ("HANGUL", "CJK") else "letter"


def drop_rare(pieces: Sequence[str], fragments: Mapping[str, int], min_count: int) -> list[str]:
    """Keep the pieces that occur at least `min_count` times in `fragments`."""
    if min_count == 1:
        return list(pieces)
    # Prefixes are counted too, so that the scan can stop where no piece continues.
    counts = {piece[:end]: 0 for piece in pieces for end in range(2, len(piece) + 1)}
    for text, count in fragments.items():
        for start in range(len(text) - 1):
            for end in range(start + 2, len(text) + 1):
                if text[start:end] not in counts:
                    break
                counts[text[start:end]] += count
    return [piece for piece in pieces if counts[piece] >= min_count]
