"""Chooses the tokens to add, by continuing a base's BPE on the Hangul of morphemes."""

import math
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

from kotok.errors import KotokError
from kotok.learners.alphabet import by_frequency
from kotok.learners.continuation import learn_merges
from kotok.training.llm.atoms import AtomFinder, Atoms
from kotok.training.llm.merges import Merges
from kotok.training.llm.spelling import HANGUL_RUN

_MAX_ATOMS = 16


def word_tokens(words: Iterable[str], finder: AtomFinder, merges: Merges, add: int) -> list[str]:
    """Return the token for each word after a space, and with none. Raises if they cannot be."""
    tokens = []
    for word in words:
        for text in (" " + word, word):
            runs = finder.runs(text)
            token = "".join(runs[0]) if len(runs) == 1 else ""
            if merges.spelling.bytes_of(token) != text.encode() or merges.plan(token) is None:
                raise KotokError(
                    f"the user word {word!r} cannot be one token, since only a run of Hangul that "
                    "the base does not cut can; drop it, or let the words be split into pieces"
                )
            tokens.append(token)
    if (needed := len(_with_words(merges.copy(), tokens).new_tokens)) > add:
        raise KotokError(
            f"the user words take {needed:,} ids, with the tokens that lead to them; add at least "
            "that many, or let them be split into pieces"
        )
    return tokens


def wanted_tokens(
    counts: Mapping[str, int], finder: AtomFinder, merges: Merges, add: int
) -> list[str]:
    """Return what to make one token, the most useful first."""
    fragments: Counter[str] = Counter()
    for unit, count in counts.items():
        for fragment in HANGUL_RUN.findall(unit):
            fragments[fragment] += count
    rows: Counter[Atoms] = Counter()
    for fragment, count in fragments.items():
        for run in finder.runs(fragment):
            rows[run] += count
    # Those that spell an old token take no id.
    asked = 2 * add + 100 + sum(map(merges.spelling.needs_hangul, merges.vocab))
    pieces = learn_merges(rows, asked, _MAX_ATOMS)

    # sentencepiece does not tell how often it applied a merge. That never rises from one merge to
    # the next, and is at most how often the piece occurs, so the least of those so far is close.
    occurrences = _occurrences(rows, pieces)
    atoms = by_frequency(_savings(rows, merges))[::-1]
    wanted, saving = [], math.inf
    for piece in pieces:
        saving = min(saving, occurrences[piece])
        while atoms and atoms[-1][1] >= saving:
            wanted.append(atoms.pop()[0])
        wanted += (*piece, "".join(piece))
    return list(dict.fromkeys([*wanted, *(atom for atom, _ in reversed(atoms))]))


def grown(base: Merges, wanted: Sequence[str], words: Sequence[str], add: int) -> Merges:
    """Return `base` with up to `add` tokens: all of `words`, and the first of `wanted`.

    The words' merges come late, so that they do not cut into more frequent tokens. What they cost
    then depends on what is there already, so room is made until they fit.
    """
    room = add
    while True:
        merges = _with_words(_filled(base.copy(), wanted, room), words)
        if (excess := len(merges.new_tokens) - add) <= 0:
            return _filled(merges, wanted, add)
        room -= excess


def _filled(merges: Merges, wanted: Sequence[str], limit: int) -> Merges:
    for token in wanted:
        if len(merges.new_tokens) >= limit:
            break
        merges.make_whole(token, limit)
    return merges


def _with_words(merges: Merges, words: Sequence[str]) -> Merges:
    for token in words:
        merges.make_whole(token, math.inf)
    return merges


def _savings(rows: Mapping[Atoms, int], merges: Merges) -> dict[str, int]:
    """Return about how many tokens each atom saves for each id that it takes."""
    uses: Counter[str] = Counter()
    for row, count in rows.items():
        for atom in row:
            uses[atom] += count
    # A missing letter is three byte tokens. In a byte-level base, each merge saves one.
    return {atom: count * (1 if merges.spelling.byte_level else 2) for atom, count in uses.items()}


def _occurrences(rows: Mapping[Atoms, int], pieces: Sequence[Atoms]) -> dict[Atoms, int]:
    found = dict.fromkeys(pieces, 0)
    prefixes = {piece[:end] for piece in pieces for end in range(2, len(piece) + 1)}
    for row, count in rows.items():
        for start in range(len(row) - 1):
            for end in range(start + 2, len(row) + 1):
                if (part := row[start:end]) not in prefixes:
                    break
                if part in found:
                    found[part] += count
    return found
