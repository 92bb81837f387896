"""The model that `morphbpe` learns, and the merge list of a byte-level BPE."""

import sys
from collections.abc import Mapping
from itertools import pairwise

from kotok.models.byte_bpe import ByteBpe

Merge = tuple[bytes, bytes]


class MorphBpe(ByteBpe):
    """A `ByteBpe` that `MorphBpeLearner` made. Encoding needs no morphemes.

    Each learned piece comes from exactly one merge. So a library that follows a merge list, such as
    tokenizers, gives the same ids as one that follows the order of the pieces, such as tiktoken.

    Args:
        pieces: The pieces of two bytes or more, in the order of their merges. See `ByteBpe`.

    Example:
        >>> kotok.models.MorphBpe(["<0xEA><0xB0>", "가", " 가"]).segment(" 가가")
        [' 가', '가']
    """

    name = "morphbpe"


def merges_of(model: ByteBpe) -> list[Merge]:
    """Return the merge that makes each piece, in the order of the pieces.

    Wherever a piece is made, its bytes were merged just as they are when they stand alone. So this
    list gives the model's ids. A piece that no merge can make, such as a user word, is left out.
    """
    ranks = {piece: rank for rank, piece in enumerate(model.piece_bytes())}
    last_steps = (last_step(piece, ranks) for piece in ranks)
    return [(parts[0], parts[1]) for parts in last_steps if len(parts) == 2]


def last_step(piece: bytes, ranks: Mapping[bytes, int]) -> list[bytes]:
    """Merge the bytes of `piece` until two parts are left, or no merge is possible."""
    parts, no_rank = [bytes([byte]) for byte in piece], sys.maxsize
    while len(parts) > 2:
        pair_ranks = [ranks.get(left + right, no_rank) for left, right in pairwise(parts)]
        if (best := min(pair_ranks)) == no_rank:
            break
        position = pair_ranks.index(best)
        parts[position : position + 2] = [parts[position] + parts[position + 1]]
    return parts
