"""Folds case, width and accents, so that a search finds a word however it was typed.

Users' indexes hold the results, so these rules must never change. They use the tables of Unicode
3.2, which every Python has, and case folding, which Unicode never changes for such characters.
"""

import functools
import re
from itertools import chain
from unicodedata import ucd_3_2_0

from kotok.text.jamo import join_syllables

# The blocks whose characters may have a plainer form. The gaps hold Hangul, Hanja and jamo as they
# are typed, which NFKD would turn into conjoining jamo.
_BLOCKS = (
    range(0x80, 0x3131),
    range(0x3190, 0x3400),
    range(0xF900, 0xFFA0),
    range(0xFFE0, 0xFFEF),
    range(0x1D400, 0x1D800),
    range(0x2F800, 0x2FA1E),
)
_ACCENTS = re.compile("[\u0300-\u036f\u3099\u309a]")
_INVISIBLE = "\xad\u200b\u200c\u200d\u200e\u200f\u2060\u3164\ufeff\uffa0"
_VARIATION_SELECTORS = (range(0xFE00, 0xFE10), range(0xE0100, 0xE01F0))
_DASHES = "\u2010\u2011\u2012\u2013\u2212"

# Looking up every character would take longer than analyzing the text.
_MAY_CHANGE = re.compile("[^\n -@\\[-~가-힣]+")


def fold(text: str) -> str:
    """Return the text in lower case, with plain forms, no accents, and composed Hangul."""
    folded = _MAY_CHANGE.sub(_fold_run, text)
    return folded if folded.isascii() else join_syllables(folded)[0]


def _fold_run(run: re.Match[str]) -> str:
    return run[0].translate(_plain_forms())


@functools.cache
def _plain_forms() -> dict[int, str]:
    codes = chain(range(ord("A"), ord("Z") + 1), *_BLOCKS)
    assigned = (char for char in map(chr, codes) if ucd_3_2_0.category(char) != "Cn")
    forms = {char: plain for char in assigned if (plain := _plain_form(char)) != char}
    forms |= dict.fromkeys(_INVISIBLE, "")
    forms |= dict.fromkeys(map(chr, chain(*_VARIATION_SELECTORS)), "")
    forms |= dict.fromkeys(_DASHES, "-")
    forms |= dict.fromkeys("\0\uffff™℠", " ")  # Galaxy™ is not galaxytm
    forms["ㆍ"] = "·"  # Korean laws use this letter as a middle dot
    return str.maketrans(forms)


def _plain_form(char: str) -> str:
    plain = ucd_3_2_0.normalize("NFKD", ucd_3_2_0.normalize("NFKD", char).casefold())
    plain = _ACCENTS.sub("", plain)
    # Signs such as ①, ² and Ⅱ must not run into the number or the word beside them.
    is_number_sign = plain != char and ucd_3_2_0.category(char) in ("No", "Nl")
    return f" {plain} " if is_number_sign else plain
