"""Normalizers that decompose characters. They act after the cuts, and decoding undoes them."""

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


class Decomposer(Normalizer):
    """A normalizer that shows the model the parts of characters.

    The pre-tokenizer must see composed text, so `normalize` does not decompose. kotok applies
    `spellings` to each unit after the text is cut.

    Attributes:
        content_only: Whether particles and endings stay composed.
    """

    lossy = False
    content_only = False

    @abstractmethod
    def spellings(self) -> dict[int, str]:
        """Return what the model sees in place of each character that changes.

        Returns:
            A table for `str.translate`. The table is shared, so do not change it.

        Example:
            >>> "한".translate(kotok.normalizers.Jamo().spellings()) == "\\u1112\\u1161\\u11ab"
            True
        """

    @abstractmethod
    def recompose(self, spelled: str) -> str:
        """Undo `spellings`, as decoding does.

        Args:
            spelled: A text that was translated with the table from `spellings`.

        Returns:
            The composed text.

        Example:
            >>> kotok.normalizers.Jamo().recompose("\\u1112\\u1161\\u11ab")
            '한'
        """


class NFD(Decomposer, NFC):
    """`nfd`: the model sees the canonical decomposition of each character, including accents.

    The pre-tokenizer sees the text in NFC, and decoding gives NFC.

    Example:
        >>> len("한é".translate(kotok.normalizers.NFD().spellings()))
        5
    """

    name = "nfd"

    def spellings(self) -> dict[int, str]:
        return _canonical_decompositions()

    def recompose(self, spelled: str) -> str:
        return compose("NFC", spelled)


class Jamo(Decomposer, Identity):
    """`jamo`: the model sees Hangul syllables as jamo.

    The pre-tokenizer sees whole syllables, and decoding joins the jamo again.

    Args:
        content_only: If True, particles and endings stay whole, as in Jeon et al. 2023. This needs
            a pre-tokenizer with a Korean analyzer. Its word in a strategy name is `jamo-content`.

    Raises:
        KotokError: If `content_only` is not a bool.

    Example:
        >>> len("한é".translate(kotok.normalizers.Jamo().spellings()))
        4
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
        for code in range(0x30000)  # no later plane has a canonical decomposition
        if not unicodedata.is_normalized("NFD", chr(code))
    }
