"""Defines white space, and divides a text into the chunks that a pre-tokenizer gets.

These rules are part of the file format (docs/file-format.md). cpp/pre_tokenizer.cpp is their twin.
"""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from kotok.text.jamo import join_syllables

CHUNK_CHARS = 2048

# What str.isspace accepts. It is listed here so that a later Unicode version cannot change ids.
WHITE_SPACE = (
    "\t\n\v\f\r\x1c\x1d\x1e\x1f \x85\xa0\u1680\u2000\u2001\u2002\u2003\u2004\u2005\u2006"
    "\u2007\u2008\u2009\u200a\u2028\u2029\u202f\u205f\u3000"
)

WHITE = f"[{WHITE_SPACE}]"
NOT_WHITE = f"[^{WHITE_SPACE}]"

# An eojeol, without and with the space that is folded into it.
WORD = re.compile(f"{NOT_WHITE}+")
FOLDED_WORD = re.compile(f" ?{NOT_WHITE}+")

# MeCab stops at NUL, and U+FFFF makes it read past the end of its character table. So analyzers
# get U+0001, which is in no dictionary word, in place of both.
STAND_IN = "\1"
_HIDDEN = re.compile(f"[\0\uffff{WHITE_SPACE.replace(' ', '')}]")


class Chunk(NamedTuple):
    """The part of a line that a pre-tokenizer gets at once.

    Attributes:
        seen: What the pre-tokenizer sees: composed Hangul, no NUL, and U+0020 for all white space.
        positions: For each position in `seen`, including its end, the position in the whole text.
    """

    seen: str
    positions: Sequence[int]


def chunks(text: str, limit: int = CHUNK_CHARS) -> Iterator[Chunk]:
    for start, end in spans_of_words(text, limit, limit):
        seen, offsets = join_syllables(_HIDDEN.sub(_stand_in, text[start:end]))
        positions = [start + offset for offset in offsets] if offsets else range(start, end + 1)
        yield Chunk(seen, positions)


def spans_of_words(text: str, limit: int, word_limit: int) -> Iterator[tuple[int, int]]:
    """Yield spans that hold whole words of one line, and at most `limit` characters.

    A word longer than `word_limit` is cut at that length, and the rest counts as another word.
    """
    whole_words = f"{NOT_WHITE}[^\n\r]{{0,{limit - 1}}}(?<!{WHITE})(?!{NOT_WHITE})"
    pattern = re.compile(f"{whole_words}|{NOT_WHITE}{{{limit}}}")
    start = 0
    if word_limit < limit:
        for long_word in re.finditer(f"{NOT_WHITE}{{{word_limit}}}(?={NOT_WHITE})", text):
            yield from (run.span() for run in pattern.finditer(text, start, long_word.end()))
            start = long_word.end()
    yield from (run.span() for run in pattern.finditer(text, start))


def _stand_in(hidden: re.Match[str]) -> str:
    return " " if hidden[0] in WHITE_SPACE else STAND_IN
