"""Finds characters as a reader sees them, which Unicode calls extended grapheme clusters.

An NFD syllable, a letter with its accents and an emoji sequence are each one character.
"""

from collections.abc import Iterator

import regex

LONGEST_CHARACTER = 32
"""In code points. No writing needs more, so a longer pile of marks counts as several characters."""

_CLUSTER = regex.compile(r"\X")
# Unicode joins a space to the mark after it. Here, white space always stands alone.
_SPACE_OR_WORD = regex.compile(r"[\s\x1c-\x1f]|[^\s\x1c-\x1f]+")
# Each of these is a whole character, unless something else follows it.
_PLAIN = regex.compile("[!-~·‘’“”…ㄱ-ㆎ一-鿿가-힣]+")
# On a run of flags, \X takes quadratic time. So it gets the text in blocks.
_BLOCK = 256


def character_spans(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    """Yield the span of each character that is not white space, and lies whole before `end`.

    A character must start at `start`.
    """
    while start < end:
        block_end = min(start + _BLOCK, end)
        if _PLAIN.fullmatch(text, start, block_end + 1):
            yield from zip(range(start, block_end), range(start + 1, block_end + 1), strict=True)
            start = block_end
            continue
        # With some more text, the last character of the block is whole.
        for character in _characters(text[start : block_end + LONGEST_CHARACTER]):
            character_end = start + len(character)
            if character_end > end:
                return
            if not character.isspace():
                yield start, character_end
            start = character_end
            if start >= block_end:
                break


def is_inside_character(text: str, position: int) -> bool:
    """Whether the code points on the two sides of `position` belong together."""
    return len(list(_characters(text[position - 1 : position + 1]))) == 1 and position < len(text)


def _characters(text: str) -> Iterator[str]:
    for word in _SPACE_OR_WORD.findall(text):
        for cluster in _CLUSTER.findall(word):
            for start in range(0, len(cluster), LONGEST_CHARACTER):
                yield cluster[start : start + LONGEST_CHARACTER]
