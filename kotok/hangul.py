"""Converts between Hangul syllables and their jamo, in whole strings. Other text does not change.

Example:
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
from kotok.text.jamo import ESCAPED_OR_RUN, compatibility_table, decompositions

__all__ = ["compatibility_jamo", "compose", "decompose"]


def decompose(text: str) -> str:
    """Replace each Hangul syllable with its conjoining jamo (U+1100 to U+11FF).

    `compose` restores any text exactly. To make that possible, the invisible U+034F is put before
    each conjoining vowel, conjoining final consonant and U+034F that `text` already has.

    Args:
        text: Any string.

    Returns:
        The decomposed text. Most fonts still draw its jamo as syllables.

    Raises:
        KotokError: If `text` is not a str.

    Example:
        >>> [f"{ord(jamo):X}" for jamo in kotok.hangul.decompose("한")]
        ['1112', '1161', '11AB']
    """
    check_str(text)
    return text.translate(decompositions())


def compose(text: str) -> str:
    """Join conjoining jamo into syllables, and remove each U+034F that `decompose` added.

    Args:
        text: Any string, such as a result of `decompose` or a text in NFD.

    Returns:
        The composed text. Compatibility jamo, such as ㄱㅏ, are not joined.

    Raises:
        KotokError: If `text` is not a str.

    Example:
        >>> kotok.hangul.compose("\\u1112\\u1161\\u11ab ㄱㅏ")
        '한 ㄱㅏ'
    """
    check_str(text)
    return ESCAPED_OR_RUN.sub(
        lambda match: match[1] or unicodedata.normalize("NFC", match[0]), text
    )


def compatibility_jamo(text: str) -> str:
    """Replace syllables and conjoining jamo with the jamo that a keyboard types, such as ㄱ and ㅏ.

    This cannot be undone: 각 and 가ㄱ both give ㄱㅏㄱ.

    Args:
        text: Any string.

    Returns:
        The text in compatibility jamo. An old jamo that has no such form does not change.

    Raises:
        KotokError: If `text` is not a str.

    Example:
        >>> kotok.hangul.compatibility_jamo("한글 ok")
        'ㅎㅏㄴㄱㅡㄹ ok'
    """
    check_str(text)
    return text.translate(compatibility_table())
