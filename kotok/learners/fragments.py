"""Fragments: the parts of the units that pieces of two characters or more may be learned from."""

import functools
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import groupby, islice

from kotok.learners.base import Constraints
from kotok.learners.piece_rules import PieceRules, rules_of

# sentencepiece skips long lines, and its Unigram trainer stalls on long words.
_MAX_FRAGMENT_CHARS = 64
_FIRST_BATCH, _LARGEST_BATCH = 10_000, 100_000


def count_fragments(
    unit_counts: Mapping[str, int], alphabet: Iterable[str], constraints: Constraints
) -> Counter[str]:
    """Add up the rows of `fragment_rows`."""
    fragments: Counter[str] = Counter()
    for text, count in fragment_rows(unit_counts, alphabet, constraints):
        fragments[text] += count
    return fragments


def fragment_rows(
    unit_counts: Mapping[str, int], alphabet: Iterable[str], constraints: Constraints
) -> Iterator[tuple[str, int]]:
    """Yield the short runs of `alphabet` in the units, each with the count of its unit.

    No run holds a whole reserved spelling, or any part of a place that has a forbidden string.
    """
    fragment = re.compile(f"[ {re.escape(''.join(alphabet))}]{{1,{_MAX_FRAGMENT_CHARS}}}")
    groups = groupby(sorted(constraints.reserved_spellings), key=lambda token: token[0])
    reserved_by_start = {char: tuple(tokens) for char, tokens in groups}
    possible_start = re.compile(f"[{re.escape(''.join(reserved_by_start))}]")

    def break_if_reserved(match: re.Match[str]) -> str:
        is_reserved = match.string.startswith(reserved_by_start[match[0]], match.start())
        return match[0] + "\0" if is_reserved else match[0]  # NUL is in no alphabet

    forbidden = rules_of(constraints).forbidden
    for counted, count in unit_counts.items():
        unit = forbidden.hidden_in(counted) if forbidden else counted
        for text in fragment.findall(possible_start.sub(break_if_reserved, unit)):
            yield text, count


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


def drop_rare(pieces: Sequence[str], fragments: Mapping[str, int], rules: PieceRules) -> list[str]:
    """Keep the pieces that are frequent in `fragments`. Overlapping occurrences count as one."""
    counts = dict.fromkeys(pieces, 0)
    surely_frequent = max(rules.lowest_count, max(rules.weights, default=1) + 1)
    uncertain = list(pieces)
    rows, batch_size = iter(fragments.items()), _FIRST_BATCH
    # In a large corpus, every piece is certain long before the end.
    while uncertain and (batch := list(islice(rows, batch_size))):
        _add_occurrences(counts, uncertain, batch)
        uncertain = [piece for piece in uncertain if counts[piece] < surely_frequent]
        batch_size = min(2 * batch_size, _LARGEST_BATCH)
    return [piece for piece in pieces if rules.is_frequent(counts[piece])]


def _add_occurrences(
    counts: dict[str, int], pieces: Sequence[str], rows: Iterable[tuple[str, int]]
) -> None:
    wanted = set(pieces)
    prefixes = {piece[:end] for piece in pieces for end in range(2, len(piece) + 1)}
    for text, count in rows:
        found = set()
        for start in range(len(text) - 1):
            end = start + 2
            while end <= len(text) and text[start:end] in prefixes:
                found.add(text[start:end])
                end += 1
        for piece in found & wanted:
            counts[piece] += count * text.count(piece)
