"""Pieces as the fields of a line. White space in a piece is spelled `<U+0009>`, so none splits."""

import re

from kotok.pre_tokenizers.units import WHITE_SPACE
from kotok.tokenizer import Tokenizer

_WHITE = re.compile(f"[{WHITE_SPACE}]")


def piece_fields(tokenizer: Tokenizer) -> list[str]:
    """Return the field for each id."""
    pieces = map(tokenizer.id_to_piece, range(tokenizer.vocab_size))
    return [_WHITE.sub(lambda char: f"<U+{ord(char.group()):04X}>", piece) for piece in pieces]
