"""Joins jamo and accents to their letters, holding back an end that could still change."""

import functools
import re
import unicodedata

from kotok import hangul
from kotok.normalizers.decomposers import NFD
from kotok.normalizers.unicode_forms import compose
from kotok.text import jamo
from kotok.text.jamo import ESCAPE

# A leading consonant and any vowel, old ones too.
OPEN_SYLLABLE = "[\u1100-\u115f\ua960-\ua97c][\u1160-\u11a7\ud7b0-\ud7c6]?"

# Escapes pair up from the left, so an escaped escape is passed over.
_JAMO_END = re.compile(f"{ESCAPE}{ESCAPE}|({ESCAPE}|{OPEN_SYLLABLE})\\Z")


class JamoComposer:
    """`hangul.compose`, part by part."""

    def __init__(self) -> None:
        self._held = ""

    def push(self, spelled: str, final: bool) -> str:
        text = self._held + spelled
        self._held = "" if final else "".join(_JAMO_END.findall(text))
        return hangul.compose(text.removesuffix(self._held))


class NfcComposer:
    """NFC, part by part."""

    def __init__(self) -> None:
        self._held: list[str] = []

    def push(self, spelled: str, final: bool) -> str:
        self._held.append(spelled)
        # Marks settle nothing. Waiting for a letter keeps a long run of them linear.
        if not final and all(map(_is_mark, spelled)):
            return ""
        text = compose("NFC", "".join(self._held))
        settled = len(text) if final else settled_length(text)
        self._held = [text[settled:]]
        return text[:settled]


def settled_length(composed: str) -> int:
    """Return how much of an NFC text stays as it is, whatever follows."""
    if not composed or _is_closed(composed[-1]):
        return len(composed)
    letters = (at for at in reversed(range(len(composed))) if not _is_mark(composed[at]))
    return next(letters, 0)


def _is_mark(char: str) -> bool:
    return unicodedata.combining(unicodedata.normalize("NFD", char)[0]) > 0


def _is_closed(char: str) -> bool:
    if jamo.is_syllable(char):
        return jamo.final_consonant(char) > 0
    return not (_is_mark(char) or unicodedata.decomposition(char) or char in _bases())


@functools.cache
def _bases() -> frozenset[str]:
    """The characters that NFC may join to a later one."""
    return frozenset(spelling[0] for spelling in NFD().spellings().values() if spelling[1:])
