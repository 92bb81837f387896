"""Chooses the tokens to add, by continuing a base's BPE training on the Hangul of morphemes."""

import math
from collections import Counter, deque
from collections.abc import Iterable, Mapping, Sequence

from kotok.errors import KotokError
from kotok.learners.alphabet import by_frequency
from kotok.learners.continuation import learn_merges
from kotok.training.llm.atoms import AtomFinder, Atoms
from kotok.training.llm.merges import Merges
from kotok.training.llm.spelling import HANGUL_RUN

_MAX_ATOMS = 16
_ALLOW_SPLITTING = "allow splitting with split_user_words=True (--split-user-words)"


def word_tokens(words: Iterable[str], finder: AtomFinder, merges: Merges, add: int) -> list[str]:
    """Return two tokens for each user word: with a leading space, and without."""
    tokens = []
    for word in words:
        for text in (" " + word, word):
            runs = finder.find_runs(text)
            token = "".join(runs[0]) if len(runs) == 1 else ""
            if merges.spelling.bytes_of(token) != text.encode() or merges.plan(token) is None:
                raise KotokError(
                    f"the user word {word!r} cannot be one token, because it is not one run of "
                    f"Hangul, or the base cuts it; remove it, or {_ALLOW_SPLITTING}"
                )
            tokens.append(token)
    ids_needed = len(_add_tokens(merges.copy(), tokens).new_tokens)
    if ids_needed > add:
        raise KotokError(
            f"the user words take {ids_needed:,} ids, with the tokens that they are merged from; "
            f"add at least that many, or {_ALLOW_SPLITTING}"
        )
    return tokens


def rank_new_tokens(
    counts: Mapping[str, int], finder: AtomFinder, merges: Merges, add: int
) -> list[str]:
    """Return the strings that should each become one token, the most useful first."""
    fragments: Counter[str] = Counter()
    for unit, count in counts.items():
        for fragment in HANGUL_RUN.findall(unit):
            fragments[fragment] += count
    runs: Counter[Atoms] = Counter()
    for fragment, count in fragments.items():
        for run in finder.find_runs(fragment):
            runs[run] += count
    # Learn more pieces than `add`, since a piece that is already a token takes no id.
    old_hangul_tokens = sum(map(merges.spelling.needs_hangul, merges.vocab))
    pieces = learn_merges(runs, 2 * add + 100 + old_hangul_tokens, _MAX_ATOMS)

    # sentencepiece does not report how often it applied a merge. That number never rises from one
    # merge to the next, and is at most how often the piece occurs. So the lowest count of the
    # pieces so far is a close estimate.
    occurrences = _count_occurrences(runs, pieces)
    atoms = deque(by_frequency(_atom_savings(runs, merges)))
    ranked, saving = [], math.inf
    for piece in pieces:
        saving = min(saving, occurrences[piece])
        while atoms and atoms[0][1] >= saving:
            ranked.append(atoms.popleft()[0])
        ranked += [*piece, "".join(piece)]
    ranked += [atom for atom, _ in atoms]
    return list(dict.fromkeys(ranked))


def extend_merges(base: Merges, ranked: Sequence[str], words: Sequence[str], add: int) -> Merges:
    """Return `base` with up to `add` new tokens: all of `words`, and the first tokens of `ranked`.

    The merges for the words come late, so that they do not break up more frequent tokens. How many
    ids the words take then depends on the tokens before them, so those are reduced until all fit.
    """
    limit = add
    while True:
        merges = _add_tokens(base.copy(), ranked, limit)
        _add_tokens(merges, words)
        if len(merges.new_tokens) <= add:
            return _add_tokens(merges, ranked, add)
        limit -= len(merges.new_tokens) - add


def _add_tokens(merges: Merges, tokens: Sequence[str], limit: float = math.inf) -> Merges:
    for token in tokens:
        if len(merges.new_tokens) >= limit:
            break
        merges.add_merges_for(token, limit)
    return merges


def _atom_savings(runs: Mapping[Atoms, int], merges: Merges) -> Counter[str]:
    """Return about how many tokens each atom saves for each id that it takes."""
    # In a byte-level base, each merge saves one token. Otherwise a letter replaces three bytes.
    saving_per_use = 1 if merges.spelling.byte_level else 2
    savings: Counter[str] = Counter()
    for run, count in runs.items():
        for atom in run:
            savings[atom] += count * saving_per_use
    return savings


def _count_occurrences(runs: Mapping[Atoms, int], pieces: Sequence[Atoms]) -> dict[Atoms, int]:
    occurrences = dict.fromkeys(pieces, 0)
    prefixes = {piece[:end] for piece in pieces for end in range(2, len(piece) + 1)}
    for run, count in runs.items():
        for start in range(len(run) - 1):
            for end in range(start + 2, len(run) + 1):
                if (part := run[start:end]) not in prefixes:
                    break
                if part in occurrences:
                    occurrences[part] += count
    return occurrences
