"""White space, and the parts of a text that an analyzer sees at once.

These rules are part of the file format (docs/file-format.md). cpp/pre_tokenizer.cpp is their twin.
"""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from kotok.text.jamo import join_syllables

CHUNK_CHARS = 2048

# What str.isspace accepts, spelled out so that a later Unicode version cannot change any ids.
WHITE_SPACE = (
    "\t\n\v\f\r\x1c\x1d\x1e\x1f \x85\xa0\u1680\u2000\u2001\u2002\u2003\u2004\u2005\u2006"
    "\u2007\u2008\u2009\u200a\u2028\u2029\u202f\u205f\u3000"
)

WHITE = f"[{WHITE_SPACE}]"
INK = f"[^{WHITE_SPACE}]"

# An eojeol, without and with the space that is folded into it.
WORD = re.compile(f"{INK}+")
FOLDED_WORD = re.compile(f" ?{INK}+")

# MeCab stops at NUL, and reads past its table of characters for U+FFFF. U+0001 is in no word.
STAND_IN = "\1"
_HIDDEN = re.compile(f"[\0\uffff{WHITE_SPACE.replace(' ', '')}]")


class Chunk(NamedTuple):
    seen: str
    """What the analyzer gets: composed Hangul, no NUL, and U+0020 for all white space."""
    positions: Sequence[int]
    """Where each position of `seen`, its end included, is in the whole text."""


def chunks(text: str, limit: int = CHUNK_CHARS) -> Iterator[Chunk]:
    for start, end in spans_of_words(text, limit, limit):
        seen, moved = join_syllables(_HIDDEN.sub(_stand_in, text[start:end]))
        yield Chunk(seen, [start + at for at in moved] if moved else range(start, end + 1))


def spans_of_words(text: str, limit: int, word_limit: int) -> Iterator[tuple[int, int]]:
    """Yield runs of whole words of one line, of at most `limit` characters.

    A word longer than `word_limit` is cut at that length, and its rest counts as a word.
    """
    whole_words = f"{INK}[^\n\r]{{0,{limit - 1}}}(?<!{WHITE})(?!{INK})"
    pattern = re.compile(f"{whole_words}|{INK}{{{limit}}}")
    start = 0
    if word_limit < limit:
        for long_word in re.finditer(f"{INK}{{{word_limit}}}(?={INK})", text):
            yield from (run.span() for run in pattern.finditer(text, start, long_word.end()))
            start = long_word.end()
    yield from (run.span() for run in pattern.finditer(text, start))


def _stand_in(hidden: re.Match[str]) -> str:
    return " " if hidden[0] in WHITE_SPACE else STAND_IN
