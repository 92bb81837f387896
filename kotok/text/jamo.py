"""The arithmetic of Hangul syllables and jamo. `kotok.hangul` is its public face."""

import functools
import re
import unicodedata

_FIRST_SYLLABLE = 0xAC00
_LEADS = [chr(code) for code in range(0x1100, 0x1113)]
_VOWELS = [chr(code) for code in range(0x1161, 0x1176)]
_TAILS = ["", *(chr(code) for code in range(0x11A8, 0x11C3))]
FINAL_RIEUL = _TAILS.index("\u11af")

# COMBINING GRAPHEME JOINER: invisible, and Unicode's own way to keep characters from composing.
ESCAPE = "\u034f"
_ESCAPED = "".join([*_VOWELS, *_TAILS, ESCAPE])

_LEAD, _VOWEL, _TAIL = "[\u1100-\u1112]", "[\u1161-\u1175]", "[\u11a8-\u11c2]"
# In such a run, NFC does nothing but join syllables.
ESCAPED_OR_RUN = re.compile(f"{ESCAPE}([{_ESCAPED}])|{_LEAD}[ -~\u1100-\u11c2]+")
_COMPOSABLE = re.compile(f"{_LEAD}{_VOWEL}{_TAIL}?|[가-힣]{_TAIL}")
_JAMO_BLOCKS = (range(0x1100, 0x1200), range(0xA960, 0xA980), range(0xD7B0, 0xD800))


def is_syllable(char: str) -> bool:
    return "가" <= char <= "힣"


def final_consonant(syllable: str) -> int:
    """Return its number in Unicode's order, or 0 if the syllable ends in a vowel."""
    return (ord(syllable) - _FIRST_SYLLABLE) % len(_TAILS)


def join_syllables(text: str) -> tuple[str, list[int] | None]:
    """Compose Hangul as NFC does. If that changes `text`, also say where each character was.

    The positions end with `len(text)`.
    """
    parts: list[str] = []
    positions: list[int] = []
    done = 0
    for found in _COMPOSABLE.finditer(text):
        syllable = unicodedata.normalize("NFC", found[0])
        if len(syllable) == 1:
            parts += (text[done : found.start()], syllable)
            positions += range(done, found.start() + 1)
            done = found.end()
    if not parts:
        return text, None
    return "".join(parts) + text[done:], [*positions, *range(done, len(text) + 1)]


@functools.cache
def escapes() -> dict[int, str]:
    """The part of `decompositions` that keeps loose jamo loose."""
    return {ord(char): ESCAPE + char for char in _ESCAPED}


@functools.cache
def decompositions() -> dict[int, str]:
    """What `decompose` does, as a table for `str.translate`."""
    return _syllables() | escapes()


@functools.cache
def _syllables() -> dict[int, str]:
    spellings = (lead + vowel + tail for lead in _LEADS for vowel in _VOWELS for tail in _TAILS)
    return dict(enumerate(spellings, _FIRST_SYLLABLE))


@functools.cache
def typed_spellings() -> dict[int, str]:
    # Unicode names a letter alike in each role: HANGUL CHOSEONG KIYEOK, HANGUL LETTER KIYEOK.
    letters = {_letter_name(code): chr(code) for code in range(0x3131, 0x318F) if code != 0x3164}
    typed = {
        code: letters[name]
        for block in _JAMO_BLOCKS
        for code in block
        if (name := _letter_name(code)) in letters
    }
    return typed | {code: jamo.translate(typed) for code, jamo in _syllables().items()}


def _letter_name(code: int) -> str:
    return unicodedata.name(chr(code), "").rpartition(" ")[2]
