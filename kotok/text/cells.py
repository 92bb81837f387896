"""Writes text for a cell of a spreadsheet, so that Excel keeps it as text, and reads it back."""

import csv
import io
import re
from collections.abc import Iterable

_FORMULA = re.compile(r"\s*[=+@＝＋－＠-]")
# LibreOffice in Korean reads 참 and 거짓 as TRUE and FALSE.
_CONSTANT = re.compile(r"(?i)\s*(true|false|참|거짓|#[a-z][a-z/0_]+[!?]?)\s*")
# Beside digits and punctuation, Excel takes these as parts of a number, a date or a time.
_NUMBER_WORDS = re.compile(
    "(?i)january|february|march|april|june|july|august|september|october|november|december"
    "|jan|feb|mar|apr|may|jun|jul|aug|sept?|oct|nov|dec|[ap]m?|[etz]"
    "|오[전후]|[월화수목금토일]요일|[년월일시분초원年月日時分秒]"
)
# A cell that has a letter, or one of kotok's marks, is never a number.
_ONLY_IN_TEXT = re.compile(r"[^\W\d_]|[▁▃…]")
_ESCAPE = re.compile(r"<U\+((?:10|[0-9A-F])?[0-9A-F]{4})>")


def csv_text(rows: Iterable[Iterable[object]]) -> str:
    text = io.StringIO()
    text.write("\ufeff")  # without a byte order mark, Excel reads the Hangul as CP949
    csv.writer(text).writerows(rows)
    return text.getvalue()


def starts_like_formula(text: str) -> bool:
    return bool(_FORMULA.match(text))


def as_cell(text: str) -> str:
    """Put ' before a text that Excel would turn into a formula, a number, a date or TRUE."""
    return f"'{text}" if _needs_apostrophe(text) else text


def as_exact_cell(text: str) -> str:
    """Like `as_cell`, but `from_cell` gives `text` back, even after Excel saved it as CP949.

    Excel writes ? for each character that CP949 lacks, so those are written like `<U+1F35C>`.
    """
    text = text.replace("<U+", "<U+003C>U+")
    return as_cell("".join(char if _is_kept(char) else f"<U+{ord(char):04X}>" for char in text))


def from_cell(cell: str) -> str:
    """Undo `as_exact_cell`. An apostrophe that it would not have written stays, as in `'s`."""
    if cell.startswith("'") and _needs_apostrophe(cell[1:]):
        cell = cell[1:]
    return _ESCAPE.sub(lambda escape: chr(int(escape[1], 16)), cell)


def _needs_apostrophe(text: str) -> bool:
    if text.startswith("'") or starts_like_formula(text) or _CONSTANT.fullmatch(text):
        return True
    has_digit = any(map(str.isdecimal, text))
    return has_digit and not _ONLY_IN_TEXT.search(_NUMBER_WORDS.sub("", text))


def _is_kept(char: str) -> bool:
    is_in_cp949 = bool(char.encode("cp949", "ignore"))
    return is_in_cp949 and char.isprintable() and char != "\u3164"  # the filler is invisible
