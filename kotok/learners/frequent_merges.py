"""Learns BPE with sentencepiece, and keeps the merges that the rules allow."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

from kotok.learners.fragments import drop_rare
from kotok.learners.piece_rules import PieceRules
from kotok.learners.sentencepiece_trainer import longer_pieces, train_sentencepiece


def learn_frequent_merges(
    fragments: Mapping[str, int],
    room: int,
    max_chars: int,
    mix_scripts: bool,
    rules: PieceRules,
    allows: Callable[[str], bool],
    counted_in: Mapping[str, int] | None = None,
    **options: Any,
) -> list[str]:
    """Return up to `room` pieces that are frequent and pass `allows`, in the order of their merges.

    sentencepiece cannot skip a merge. So it is asked for more, until enough of them pass.
    If `fragments` is a sample, give all fragments as `counted_in`.
    """
    if counted_in is None:
        counted_in = fragments
    asked = room + room // 4 if rules.restricts_text else room
    while True:
        scores = train_sentencepiece("bpe", fragments, asked, max_chars, mix_scripts, **options)
        learned = longer_pieces(scores, asked)
        frequent = drop_rare(learned, counted_in, rules)
        pieces = _with_kept_parts(filter(allows, frequent))
        if len(pieces) >= room or len(learned) < asked:
            return pieces[:room]
        # Merges come in the order of their counts. After a rare one, all are rare.
        without_weights = PieceRules(rules.min_count)
        if len(drop_rare(learned, counted_in, without_weights)) < len(learned):
            return pieces
        asked *= 2


def _with_kept_parts(kept: Iterable[str]) -> list[str]:
    """Leave out each piece that can be merged only from pieces that were dropped."""
    pieces = dict.fromkeys(kept)

    def is_there(part: str) -> bool:
        return len(part) == 1 or part in pieces

    for piece in sorted(pieces, key=len):
        if not any(is_there(piece[:cut]) and is_there(piece[cut:]) for cut in range(1, len(piece))):
            del pieces[piece]
    return list(pieces)
