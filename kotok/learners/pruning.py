"""Drops the pieces that save the fewest tokens, such as those that BPE needed only as steps."""

from collections.abc import Mapping, Sequence
from itertools import islice

from kotok._util import native_module

_ROUNDS = 4
# Ctrl-C is heard between batches.
_BATCH = 100_000


def pruned(
    fixed: Sequence[str], candidates: Sequence[str], room: int, fragments: Mapping[str, int]
) -> dict[str, int]:
    """Return `fixed` and the best `room` of `candidates`, best first, with the uses of each.

    Two pieces may each be spare only while the other is there, so they go in several rounds.
    """
    excess = max(0, len(candidates) - room)
    for rounds_left in reversed(range(_ROUNDS + 1)):
        pieces = (*fixed, *candidates)
        uses, savings = piece_worth(pieces, fragments)
        ranked = sorted(range(len(fixed), len(pieces)), key=lambda at: (-savings[at], -uses[at]))
        size = room + excess * (rounds_left - 1) ** 2 // _ROUNDS**2
        candidates = [pieces[at] for at in ranked[:size]]
    return {pieces[at]: uses[at] for at in (*range(len(fixed)), *ranked)}


def piece_worth(
    pieces: tuple[str, ...], fragments: Mapping[str, int]
) -> tuple[list[int], list[int]]:
    """Return how often the shortest encodings use each piece, and how many tokens that saves."""
    if not native_module.is_built():
        return reference_piece_worth(pieces, fragments)
    from kotok._native import PieceWorth

    worth = PieceWorth(pieces)
    texts, counts = iter(fragments), iter(fragments.values())
    while batch := tuple(islice(texts, _BATCH)):
        worth.add(batch, list(islice(counts, _BATCH)))
    return worth.uses, worth.savings


def reference_piece_worth(
    pieces: Sequence[str], fragments: Mapping[str, int]
) -> tuple[list[int], list[int]]:
    index = {piece: at for at, piece in enumerate(pieces)}
    longest = max(map(len, pieces))
    uses, savings = [0] * len(pieces), [0] * len(pieces)
    for text, count in fragments.items():
        steps = [
            (start, end)
            for start in range(len(text))
            for end in range(start + 1, min(start + longest, len(text)) + 1)
            if end == start + 1 or text[start:end] in index
        ]
        # The fewest tokens for the text before and after each position.
        before, after = list(range(len(text) + 1)), list(range(len(text), -1, -1))
        for start, end in steps:
            before[end] = min(before[end], before[start] + 1)
        for start, end in reversed(steps):
            after[start] = min(after[start], after[end] + 1)

        at = 0
        while at < len(text):
            # Every way has one step that covers `at`. The best of the others is the way around.
            covering = [(start, end) for start, end in steps if start <= at < end]
            stop = max(end for start, end in covering if start == at and after[end] < after[at])
            others = [before[s] + 1 + after[e] for s, e in covering if (s, e) != (at, stop)]
            if text[at:stop] in index:
                uses[index[text[at:stop]]] += count
            if stop > at + 1:
                savings[index[text[at:stop]]] += count * (min(others) - after[0])
            at = stop
    return uses, savings
