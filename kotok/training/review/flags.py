"""Chooses the pieces that a reviewer should see."""

from wcwidth import wcswidth

from kotok.training.review.pieces import Piece
from kotok.training.review.secrets import secret_in_piece
from kotok.training.review.uses import Uses

# In columns of a terminal: 10 Hangul syllables, or 20 Latin letters.
_LONG_WIDTH = 20
# A shorter part of a secret tells nothing about it.
_MIN_PART_CHARS = 4


def flags_of(piece: Piece, uses: Uses | None) -> list[str]:
    if piece.is_fixed:
        return []
    flags = []
    if kind := secret_in_piece(piece.text):
        flags.append(kind)
    elif uses and (kind := _secret_around(piece, uses)):
        flags.append(f"part of {kind}")
    if wcswidth(piece.text) >= _LONG_WIDTH:
        flags.append("long")
    if uses and not uses.counts[piece.id]:
        flags.append("unused")
    return flags


def _secret_around(piece: Piece, uses: Uses) -> str | None:
    """Return the kind of secret that holds most uses of the piece, if there is one."""
    kinds = uses.in_secrets.get(piece.id)
    if kinds and len(piece.text) >= _MIN_PART_CHARS and kinds.total() > uses.counts[piece.id] / 2:
        return kinds.most_common(1)[0][0]
    return None
