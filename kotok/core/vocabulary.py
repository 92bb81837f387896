"""The piece of each id, for kotok's tokenizers and for those of other libraries."""

from collections.abc import Sequence

from kotok.errors import KotokError
from kotok.models import ByteBpe, Model
from kotok.stages.layout import BYTE_PIECES, Layout, in_id_order


class Vocabulary:
    """Maps ids to pieces and back.

    Attributes:
        pieces: The piece of each id. It is None for an unused id, which other libraries allow.
        ids: The id of each piece.
        byte_fallback: Whether text that has no piece is encoded with pieces such as `<0xEB>`.
    """

    def __init__(
        self,
        pieces: Sequence[str | None],
        special_tokens: Sequence[str],
        unknown_id: int | None = None,
        byte_fallback: bool = False,
    ) -> None:
        self.pieces = tuple(pieces)
        self.ids = {piece: token_id for token_id, piece in enumerate(pieces) if piece is not None}
        self.special_tokens = tuple(special_tokens)
        self.unknown_id = unknown_id
        self.byte_fallback = byte_fallback

    def special_id(self, token: str | None) -> int | None:
        """Return the id of the special token that a caller named, or None if none was named."""
        if token is None:
            return None
        if token not in self.special_tokens:
            raise KotokError(
                f"{token!r} is not a special token of this tokenizer; "
                f"give one of {list(self.special_tokens[:20])}"
            )
        return self.ids[token]


def own_vocabulary(layout: Layout, model: Model) -> Vocabulary:
    """Number the special tokens first, then the 256 bytes if any, then the model's pieces.

    The special tokens that `kotok.extend` added lie among the pieces.
    """
    single_bytes = list(BYTE_PIECES) if layout.byte_fallback else []
    is_byte_level = isinstance(model, ByteBpe)
    if is_byte_level:
        if not layout.byte_fallback:
            raise ValueError("a byte-level model needs the bytes")
        # Printable ASCII is shown as itself, since no other piece is a single byte.
        single_bytes[0x20:0x7F] = map(chr, range(0x20, 0x7F))
    mark = layout.space_mark
    shown = [piece.replace(" ", mark) for piece in (*single_bytes, *model.pieces)]
    vocabulary = Vocabulary(
        in_id_order(layout, layout.special_tokens, shown),
        layout.special_tokens,
        layout.unknown_id,
        byte_fallback=layout.byte_fallback and not is_byte_level,
    )
    if len(vocabulary.ids) < len(vocabulary.pieces):
        raise ValueError("two ids have the same piece")
    return vocabulary
