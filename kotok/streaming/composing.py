"""Composes jamo and accents as they arrive. The end of the text waits while it could change."""

import functools
import re
import unicodedata

from kotok import hangul
from kotok.normalizers.decomposers import NFD
from kotok.normalizers.unicode_forms import compose
from kotok.text import jamo
from kotok.text.jamo import ESCAPE

# An initial consonant and maybe a vowel, in modern or old Hangul. More jamo could still join them.
_OPEN_SYLLABLE = "[\u1100-\u115f\ua960-\ua97c][\u1160-\u11a7\ud7b0-\ud7c6]?"

# Escapes pair up from the left, so the first branch skips an escaped escape.
_JAMO_END = re.compile(f"{ESCAPE}{ESCAPE}|({ESCAPE}|{_OPEN_SYLLABLE})\\Z")
_ENDS_OPEN = re.compile(f"{_OPEN_SYLLABLE}\\Z")
_SYLLABLE_STARTS = frozenset([" ", *map(chr, range(0x1100, 0x1113))])
_CACHED_PARTS = 1 << 15


def open_syllable_at_end(text: str) -> str:
    """Return the jamo at the end of the text that more jamo could still join, if any."""
    if text[-1:] < "\u1100" or "가" <= text[-1] <= "힣":
        return ""  # much quicker than the search
    open_syllable = _ENDS_OPEN.search(text[-2:])
    return open_syllable[0] if open_syllable else ""


class JamoComposer:
    """Applies `hangul.compose` to a text that arrives in parts."""

    def __init__(self) -> None:
        self._held = ""

    def push(self, part: str, final: bool) -> str:
        if final:
            text, self._held = _compose_and_hold(self._held + part, final=True)
        elif self._held in ("", ESCAPE) or part[:1] not in _SYLLABLE_STARTS:
            text, self._held = _compose_and_hold(self._held + part)
        else:
            # The part cannot join the held jamo. Taken alone, each is far more likely to be cached.
            finished, _ = _compose_and_hold(self._held, final=True)
            text, self._held = _compose_and_hold(part)
            text = finished + text
        return text


@functools.lru_cache(_CACHED_PARTS)
def _compose_and_hold(text: str, final: bool = False) -> tuple[str, str]:
    """Return the composed text, and the end of `text` that was left out since it could change."""
    held = "" if final else "".join(_JAMO_END.findall(text))
    return hangul.compose(text.removesuffix(held)), held


class NfcComposer:
    """Applies NFC to a text that arrives in parts."""

    def __init__(self) -> None:
        self._held: list[str] = []

    def push(self, part: str, final: bool) -> str:
        self._held.append(part)
        # Combining marks finish no character. Waiting for a letter keeps the time linear.
        if not final and all(map(_is_mark, part)):
            return ""
        text = compose("NFC", "".join(self._held))
        length = len(text) if final else stable_length(text)
        self._held = [text[length:]]
        return text[:length]


def stable_length(composed: str) -> int:
    """Return how many characters of an NFC text cannot change, whatever text follows."""
    if not composed or _is_closed(composed[-1]):
        return len(composed)
    backwards = reversed(range(len(composed)))
    return next((index for index in backwards if not _is_mark(composed[index])), 0)


def _is_mark(char: str) -> bool:
    return unicodedata.combining(unicodedata.normalize("NFD", char)[0]) > 0


def _is_closed(char: str) -> bool:
    """Whether NFC can join no later character to this one."""
    if jamo.is_syllable(char):
        return jamo.final_consonant(char) > 0
    return not (_is_mark(char) or unicodedata.decomposition(char) or char in _base_characters())


@functools.cache
def _base_characters() -> frozenset[str]:
    """Return the characters that NFC may join with a later character."""
    return frozenset(letters[0] for letters in NFD().spellings().values() if len(letters) > 1)
