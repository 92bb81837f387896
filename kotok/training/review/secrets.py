"""Finds what looks like personal data or a key: whole in a text, or a part in a piece."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

PHONE, EMAIL, KEY = "phone number", "e-mail address", "key"
RESIDENT, ACCOUNT, NUMBER = "resident number", "account number", "long number"

_START, _END = r"(?<!\d)(?<!\d[.-])", r"(?!-?\d)"
_BIRTHDAY = r"\d\d(?:0[1-9]|1[0-2])(?:0[1-9]|[12]\d|3[01])"
_AREA_CODE = r"(?:1[016789]|2|[3-6][1-5]|[78]0|50\d)"
_SURE_KEY_PREFIX = "gh[opsu]_|github_pat_|xox[abps]-|AKIA|AIza"
_KEY_PREFIX = rf"(?:[sp]k[-_]|hf_|{_SURE_KEY_PREFIX})"
_UUID = "[0-9A-Fa-f]{8}(?:-[0-9A-Fa-f]{4}){3}-[0-9A-Fa-f]{12}"
# Where two kinds match the same text, the first one wins.
_WHOLE = {
    EMAIL: r"(?<![\w.+-])[\w.+-]{1,64}@[\w-]+(?:\.[\w-]+)*\.[A-Za-z]{2,}",
    KEY: rf"(?<![A-Za-z0-9])(?:{_KEY_PREFIX}[\w-]{{12,}}|{_UUID}|[A-Za-z0-9]{{12,}})",
    PHONE: rf"{_START}(?:\+?82[-. ]?0?|0){_AREA_CODE}[-.) ]{{0,2}}\d{{3,4}}[-. ]?\d{{4}}{_END}",
    RESIDENT: rf"{_START}{_BIRTHDAY}(?: ?- ?)?[1-8]\d{{6}}{_END}",
    ACCOUNT: rf"{_START}(?:\d{{4}}(?: \d{{4}}){{3}}|\d(?:-?\d){{9,18}}){_END}",
}
# A piece may end anywhere, so less is enough there.
_PARTS = {
    EMAIL: r"[A-Za-z0-9]{3}@|@[\w-]+\.[A-Za-z]{2,}",
    KEY: rf"(?<![A-Za-z0-9]){_KEY_PREFIX}[\w-]{{6,}}|[A-Za-z0-9]{{8,}}",
    PHONE: r"(?<!\d)01[016789][-. ]?\d{3,}|(?<!\d)\d{3,4}-\d{4}(?!\d)",
    RESIDENT: rf"(?<!\d){_BIRTHDAY}-[1-8]",
    NUMBER: r"\d(?:-?\d){5,}",
}
_WHOLE_PATTERNS = {kind: re.compile(pattern, re.ASCII) for kind, pattern in _WHOLE.items()}
_PART_PATTERNS = {kind: re.compile(pattern, re.ASCII) for kind, pattern in _PARTS.items()}
# Every match of `_WHOLE` holds a match of this, and most texts do not.
_MAY_HOLD_ONE = re.compile(r"[0-9]{4}|[0-9]-[0-9]|@|[A-Za-z0-9_-]{12}")

_YEAR = r"(?:19|20)\d\d"
# Round numbers, years, dates, and digits that only count up or repeat.
_EVERYDAY_NUMBER = re.compile(
    rf"\d{{0,3}}0+\d?|{_YEAR}-{_YEAR}|{_YEAR}-\d\d?(?:-\d\d?)?|0?123456?7?8?9?0?|(\d)\1+"
)
_WORD_OR_NUMBER = re.compile("[A-Z]?[a-z]+|[A-Z]+(?![a-z])|[0-9]+")


class Secret(NamedTuple):
    kind: str
    start: int
    end: int


def secrets_in_text(text: str) -> Iterator[Secret]:
    """Yield each whole secret. Two of different kinds may overlap, and then the first is better."""
    return _matches(_WHOLE_PATTERNS, text) if _MAY_HOLD_ONE.search(text) else iter(())


def secret_in_piece(text: str) -> str | None:
    """Return the kind of secret that the piece holds, whole or in part."""
    found = next(secrets_in_text(text), None) or next(_matches(_PART_PATTERNS, text), None)
    return found.kind if found else None


def _matches(patterns: dict[str, re.Pattern[str]], text: str) -> Iterator[Secret]:
    for kind, pattern in patterns.items():
        for match in pattern.finditer(text):
            if _is_like_key(match[0]) if kind == KEY else not _EVERYDAY_NUMBER.fullmatch(match[0]):
                yield Secret(kind, *match.span())


def _is_like_key(text: str) -> bool:
    """A name such as `getUtf8Value` has long parts, and a random string has short parts."""
    parts = _WORD_OR_NUMBER.findall(text)
    digit_edges = sum(left.isdigit() != right.isdigit() for left, right in pairwise(parts))
    if re.match(_SURE_KEY_PREFIX, text) or (digit_edges and re.match(_KEY_PREFIX, text)):
        return True
    is_mixed = digit_edges >= 3 or len(parts) >= 6
    return is_mixed and len(text) / len(parts) < 3.5 and len(set(text)) > 4
