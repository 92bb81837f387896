"""Hangul syllables and their jamo, for whole strings. Other text is left as it is.

>>> from kotok import hangul
>>> hangul.decompose("한글") == "\\u1112\\u1161\\u11ab\\u1100\\u1173\\u11af"
True
>>> hangul.compose(hangul.decompose("한글"))
'한글'
>>> hangul.compatibility_jamo("한글")
'ㅎㅏㄴㄱㅡㄹ'
"""

import unicodedata

from kotok._util.texts import check_str
from kotok.text.jamo import ESCAPED_OR_RUN, decompositions, typed_spellings

__all__ = ["compatibility_jamo", "compose", "decompose"]


def decompose(text: str) -> str:
    """Spell each syllable in conjoining jamo. `compose` gives any text back exactly.

    A vowel or final consonant that was loose in `text` gets U+034F before it, as does U+034F.
    """
    check_str(text)
    return text.translate(decompositions())


def compose(text: str) -> str:
    """Join conjoining jamo into syllables, and undo the escapes of `decompose`."""
    check_str(text)
    return ESCAPED_OR_RUN.sub(
        lambda found: found[1] or unicodedata.normalize("NFC", found[0]), text
    )


def compatibility_jamo(text: str) -> str:
    """Spell syllables and conjoining jamo as they are typed (ㄱㅏㄱ). This cannot be undone."""
    check_str(text)
    return text.translate(typed_spellings())
