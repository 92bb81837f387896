"""Drops the pieces that save the fewest tokens, such as those that BPE needed only as steps."""

from collections.abc import Mapping, Sequence
from itertools import islice

from kotok._util import native_module

_ROUNDS = 4
# Python can handle Ctrl-C only between batches.
_BATCH = 100_000

_Worth = tuple[list[int], list[int]]
"""For each piece: how often it is used, and how many tokens it saves."""


def prune(
    required: Sequence[str], candidates: Sequence[str], room: int, fragments: Mapping[str, int]
) -> dict[str, int]:
    """Return `required` and the best `room` of `candidates`, best first, with the uses of each.

    Two pieces may each be needless only while the other is kept, so this takes several rounds.
    """
    excess = max(0, len(candidates) - room)
    for rounds_left in reversed(range(_ROUNDS + 1)):
        pieces = (*required, *candidates)
        uses, savings = piece_worth(pieces, fragments)
        ranked = sorted(range(len(required), len(pieces)), key=lambda i: (-savings[i], -uses[i]))
        # Early rounds drop the most. The last round drops nothing, and only counts again.
        size = room + excess * (rounds_left - 1) ** 2 // _ROUNDS**2
        candidates = [pieces[i] for i in ranked[:size]]
    return {pieces[i]: uses[i] for i in (*range(len(required)), *ranked)}


def piece_worth(pieces: tuple[str, ...], fragments: Mapping[str, int]) -> _Worth:
    """Return how often the shortest encodings use each piece, and how many tokens that saves."""
    if not native_module.is_built():
        return reference_piece_worth(pieces, fragments)
    from kotok._native import PieceWorth

    worth = PieceWorth(pieces)
    texts, counts = iter(fragments), iter(fragments.values())
    while batch := tuple(islice(texts, _BATCH)):
        worth.add(batch, list(islice(counts, _BATCH)))
    return worth.uses, worth.savings


def reference_piece_worth(pieces: Sequence[str], fragments: Mapping[str, int]) -> _Worth:
    """The Python twin of cpp/pruning.h."""
    index = {piece: number for number, piece in enumerate(pieces)}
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

        here = 0
        while here < len(text):
            # Every encoding has exactly one step that covers this character. So without the chosen
            # step, the shortest encoding goes through one of the other covering steps.
            covering = [(start, end) for start, end in steps if start <= here < end]
            stop = max(end for start, end in covering if start == here and after[end] < after[here])
            covering.remove((here, stop))
            piece = text[here:stop]
            if piece in index:
                uses[index[piece]] += count
            if len(piece) > 1:
                without_piece = min(before[start] + 1 + after[end] for start, end in covering)
                savings[index[piece]] += count * (without_piece - after[0])
            here = stop
    return uses, savings
