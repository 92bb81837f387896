"""Tables and rules for Hangul syllables and jamo. `kotok.hangul` is their public interface."""

import functools
import re
import unicodedata
from itertools import chain

_FIRST_SYLLABLE = 0xAC00
_LEADS = [chr(code) for code in range(0x1100, 0x1113)]
_VOWELS = [chr(code) for code in range(0x1161, 0x1176)]
_TAILS = ["", *(chr(code) for code in range(0x11A8, 0x11C3))]
FINAL_RIEUL = _TAILS.index("\u11af")

# COMBINING GRAPHEME JOINER is invisible, and is Unicode's way to stop characters from composing.
ESCAPE = "\u034f"
_ESCAPED = "".join([*_VOWELS, *_TAILS, ESCAPE])

_LEAD, _VOWEL, _TAIL = "[\u1100-\u1112]", "[\u1161-\u1175]", "[\u11a8-\u11c2]"
# Matches an escaped character, or a run of text in which NFC only joins jamo into syllables.
ESCAPED_OR_RUN = re.compile(f"{ESCAPE}([{_ESCAPED}])|{_LEAD}[ -~\u1100-\u11c2]+")
_COMPOSABLE = re.compile(f"{_LEAD}{_VOWEL}{_TAIL}?|[가-힣]{_TAIL}")


def is_syllable(char: str) -> bool:
    return "가" <= char <= "힣"


def final_consonant(syllable: str) -> int:
    """Return the number of the final consonant in Unicode's order, or 0 if there is none."""
    return (ord(syllable) - _FIRST_SYLLABLE) % len(_TAILS)


def join_syllables(text: str) -> tuple[str, list[int] | None]:
    """Compose Hangul as NFC does.

    Returns:
        The composed text, and the position in `text` of each of its characters, followed by
        `len(text)`. The positions are None if the text did not change.
    """
    parts: list[str] = []
    positions: list[int] = []
    done = 0
    for match in _COMPOSABLE.finditer(text):
        syllable = unicodedata.normalize("NFC", match[0])
        if len(syllable) == 1:
            parts += (text[done : match.start()], syllable)
            positions += range(done, match.start() + 1)
            done = match.end()
    if not parts:
        return text, None
    return "".join(parts) + text[done:], [*positions, *range(done, len(text) + 1)]


@functools.cache
def escapes() -> dict[int, str]:
    """Return the part of `decompositions` that stops a text's own jamo from composing later."""
    return {ord(char): ESCAPE + char for char in _ESCAPED}


@functools.cache
def decompositions() -> dict[int, str]:
    """Return the `str.translate` table of `hangul.decompose`."""
    return _jamo_of_syllables() | escapes()


@functools.cache
def _jamo_of_syllables() -> dict[int, str]:
    syllables = (lead + vowel + tail for lead in _LEADS for vowel in _VOWELS for tail in _TAILS)
    return dict(enumerate(syllables, _FIRST_SYLLABLE))


@functools.cache
def compatibility_table() -> dict[int, str]:
    """Return the `str.translate` table of `hangul.compatibility_jamo`."""
    # The forms of a letter share the last word of their names, as in HANGUL CHOSEONG KIYEOK and
    # HANGUL LETTER KIYEOK. U+3164 is a filler, not a letter.
    letters = {_letter_name(code): chr(code) for code in range(0x3131, 0x318F) if code != 0x3164}
    conjoining = chain(range(0x1100, 0x1200), range(0xA960, 0xA980), range(0xD7B0, 0xD800))
    names = {code: _letter_name(code) for code in conjoining}
    table = {code: letters[name] for code, name in names.items() if name in letters}
    return table | {code: jamo.translate(table) for code, jamo in _jamo_of_syllables().items()}


def _letter_name(code: int) -> str:
    return unicodedata.name(chr(code), "").rpartition(" ")[2]
