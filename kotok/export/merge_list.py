"""kotok's BPE as a list of merges, and GPT-2's letters for bytes."""

from kotok.foreign.hugging_face import BYTE_OF_LETTER
from kotok.models import Bpe, ByteBpe
from kotok.models.bpe import merge_steps

_LETTER_OF_BYTE = {byte: letter for letter, byte in BYTE_OF_LETTER.items()}


def merges_of(model: Bpe | ByteBpe) -> tuple[list[tuple[str, str]], list[str]]:
    """Return the merges in order, and the pieces that only a whole unit can be.

    kotok joins any two neighbours that spell a piece. But the merges inside a piece come in the
    same order wherever it stands, so the only pair that ever makes it is its own last one.
    """
    plain = model.over_bytes if isinstance(model, ByteBpe) else model
    merges, unreachable = [], []
    for piece in plain.pieces:
        before = after = list(piece)
        for parts, _ in merge_steps(plain, piece):
            before, after = after, parts.copy()
        if len(after) > 1:
            unreachable.append(piece)
        elif len(piece) > 1:
            merges.append((before[0], before[1]))
    if isinstance(model, ByteBpe):
        merges = [(_letters(left), _letters(right)) for left, right in merges]
    return merges, unreachable


def byte_level_pieces(model: ByteBpe) -> list[str]:
    """Return the 256 bytes and the pieces, spelled as GPT-2 spells them."""
    return list(map(_letters, model.over_bytes.pieces))


def _letters(piece: str) -> str:
    return piece.translate(_LETTER_OF_BYTE)
