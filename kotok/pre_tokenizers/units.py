"""Text to units: white space, chunks and a pre-tokenizer's cuts.

These rules are part of the file format (docs/file-format.md). cpp/splitter.cpp is their twin.
"""

import re
from itertools import pairwise

from kotok.pre_tokenizers.base import PreTokenizer

CHUNK_CHARS = 2048

# What str.isspace accepts, spelled out so that a later Unicode version cannot change any ids.
WHITE_SPACE = (
    "\t\n\v\f\r\x1c\x1d\x1e\x1f \x85\xa0\u1680\u2000\u2001\u2002\u2003\u2004\u2005\u2006"
    "\u2007\u2008\u2009\u200a\u2028\u2029\u202f\u205f\u3000"
)

_WHITE = f"[{WHITE_SPACE}]"
_INK = f"[^{WHITE_SPACE}]"

# An eojeol, with the space that is folded into it.
WORD = re.compile(f" ?{_INK}+")

# MeCab stops at NUL, and reads past its table of characters for U+FFFF. U+0001 is in no word.
_FOR_ANALYZER = str.maketrans({"\0": "\1", "\uffff": "\1"} | dict.fromkeys(WHITE_SPACE, " "))


def split_units(
    text: str, pre_tokenizer: PreTokenizer, chunk_chars: int = CHUNK_CHARS
) -> list[str]:
    """Return units that join to `text`, with a space put before its first word."""
    if not text:
        return []
    text = " " + text
    cuts = _cuts(text, pre_tokenizer, chunk_chars)

    starts: list[int] = []
    gap_start = 0
    for word in WORD.finditer(text):
        starts += range(gap_start, word.start(), chunk_chars)
        starts.append(word.start())
        starts += (
            i for i in range(word.start() + 1, word.end()) if i in cuts and text[i - 1] != " "
        )
        gap_start = word.end()
    starts += range(gap_start, len(text), chunk_chars)
    return [text[start:end] for start, end in pairwise([*starts, len(text)])]


def _cuts(text: str, pre_tokenizer: PreTokenizer, chunk_chars: int) -> set[int]:
    whole_words_of_one_line = f"{_INK}[^\n\r]{{0,{chunk_chars - 1}}}(?<!{_WHITE})(?!{_INK})"
    part_of_a_longer_word = f"{_INK}{{{chunk_chars}}}"
    cuts = set()
    for chunk in re.finditer(f"{whole_words_of_one_line}|{part_of_a_longer_word}", text):
        seen = chunk.group().translate(_FOR_ANALYZER)
        cuts.add(chunk.start())
        cuts.update(chunk.start() + cut for cut in pre_tokenizer.cuts(seen))
    return cuts
