"""Normalizers that spell characters apart. They act after the cuts, and decoding undoes them."""

import functools
import unicodedata
from abc import abstractmethod
from typing import Any

from kotok import hangul
from kotok._util.arguments import check_flag
from kotok.normalizers.base import Normalizer
from kotok.normalizers.identity import Identity
from kotok.normalizers.unicode_forms import NFC, compose
from kotok.text import jamo

# No later plane has a canonical decomposition.
_END_OF_DECOMPOSABLES = 0x30000


class Decomposer(Normalizer):
    lossy = False
    content_only = False
    """Whether particles and endings stay composed."""

    @abstractmethod
    def spellings(self) -> dict[int, str]:
        """Return what the model sees in place of each character that changes."""

    @abstractmethod
    def recompose(self, spelled: str) -> str:
        """Undo `spellings`."""


class NFD(Decomposer, NFC):
    """`nfd`: the model sees each character's canonical decomposition, accents too."""

    name = "nfd"

    def spellings(self) -> dict[int, str]:
        return _canonical_decompositions()

    def recompose(self, spelled: str) -> str:
        return compose("NFC", spelled)


class Jamo(Decomposer, Identity):
    """`jamo`: the model sees Hangul syllables as jamo.

    With `content_only` (`jamo-content`), particles and endings stay whole, as in Jeon et al. 2023.
    """

    name = "jamo"

    def __init__(self, content_only: bool = False) -> None:
        check_flag("content_only", content_only)
        self.content_only = content_only

    @property
    def word(self) -> str:
        return "jamo-content" if self.content_only else self.name

    def settings(self) -> dict[str, Any]:
        return {"content_only": self.content_only}

    def spellings(self) -> dict[int, str]:
        return jamo.decompositions()

    def recompose(self, spelled: str) -> str:
        return hangul.compose(spelled)


@functools.cache
def _canonical_decompositions() -> dict[int, str]:
    return {
        code: unicodedata.normalize("NFD", chr(code))
        for code in range(_END_OF_DECOMPOSABLES)
        if not unicodedata.is_normalized("NFD", chr(code))
    }
