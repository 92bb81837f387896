"""The pieces of any tokenizer as readable text."""

import re
from typing import NamedTuple

from kotok.core.codec import Codec
from kotok.core.own_codec import OwnCodec
from kotok.foreign.hugging_face import HuggingFaceCodec
from kotok.stages.layout import BYTE_PIECES
from kotok.text.jamo import join_syllables
from kotok.tokenizer import Tokenizer, codec_of

_PART_OF_A_CHARACTER = re.compile("<0x[0-9A-F]{2}>|[\u1100-\u1112\u1161-\u1175\u11a8-\u11c2]")


class Piece(NamedTuple):
    """An id of a tokenizer, and what it stands for."""

    id: int
    shown: str
    """As `tokenize` shows it, but with bytes and jamo joined into characters where they can be."""
    text: str
    """What it spells, without marks and without white space at its ends."""
    is_fixed: bool
    """Whether it is a special token or a byte, which no corpus chose."""

    @property
    def string_to_forbid(self) -> str:
        """The text, or "" if no string of whole characters describes this piece."""
        return "" if self.is_fixed or _PART_OF_A_CHARACTER.search(self.text) else self.text


def list_pieces(tokenizer: Tokenizer, base: Tokenizer | None = None) -> list[Piece]:
    """Return the pieces in the order of their ids, without those that `base` has too."""
    codec = codec_of(tokenizer)
    old = set(_readable_pieces(codec_of(base)).values()) if base else set()
    fixed, marks = {*tokenizer.special_tokens, *BYTE_PIECES}, _marks(codec)
    pieces = []
    for token_id, piece in _readable_pieces(codec).items():
        if piece not in old:
            shown, _ = join_syllables(piece)
            pieces.append(Piece(token_id, shown, marks.sub(" ", shown).strip(), piece in fixed))
    return pieces


def _readable_pieces(codec: Codec) -> dict[int, str]:
    ids = [token_id for token_id, piece in enumerate(codec.vocabulary.pieces) if piece is not None]
    # A tokenizer.json that kotok exported has real spaces in its pieces.
    pieces = (piece.replace(" ", "▁") for piece in codec.readable_pieces_of(ids))
    return dict(zip(ids, pieces, strict=True))


def _marks(codec: Codec) -> re.Pattern[str]:
    """Return the pattern of what a piece holds in place of a space, or of the edge of a word."""
    if isinstance(codec, OwnCodec):
        return re.compile(codec.parts.layout.space_mark)
    marks = ["▁"]
    if isinstance(codec, HuggingFaceCodec):
        if prefix := getattr(codec.backend.model, "continuing_subword_prefix", None):
            marks.append(rf"\A{re.escape(prefix)}")
        if suffix := getattr(codec.backend.model, "end_of_word_suffix", None):
            marks.append(rf"{re.escape(suffix)}\Z")
    return re.compile("|".join(marks))
