"""Pieces as the fields of a line. White space in a piece is spelled `<U+0009>`, so none splits."""

import re

from kotok.text.chunks import WHITE
from kotok.tokenizer import Tokenizer, codec_of

_ESCAPED = re.compile(f"{WHITE}|<(?=U\\+[0-9A-F]{{4}}>)")


def piece_fields(tokenizer: Tokenizer) -> list[str]:
    """Return the field for each id; an empty one for an id that is not in use."""
    pieces = codec_of(tokenizer).pieces_of(list(range(tokenizer.vocab_size)))
    return [_ESCAPED.sub(lambda char: f"<U+{ord(char[0]):04X}>", piece) for piece in pieces]
