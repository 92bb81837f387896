"""The pattern of a tiktoken encoding. The library takes any, and then drops text or panics."""

import re
from collections.abc import Mapping
from typing import Any

from kotok._util.extras import require
from kotok._util.texts import check_text
from kotok.errors import KotokError, unknown_choice

# As a regular expression, such a pattern could match little but itself.
_LIKE_A_NAME = re.compile(r"\s*\w[\w\s./:-]*")

_PROBES = ("", " ", "Kim's GPT-4o_x,  3.14159 (café)!?\t\r\n\n학교에서 ㅋㅋ 漢字 🍜\xa0“끝” ")

# With a rank for the empty string, an empty match shows as that rank and not as a panic.
_EMPTY_RANK = 256
_PROBE_RANKS = {**{bytes([byte]): byte for byte in range(256)}, b"": _EMPTY_RANK}


def resolve_pattern(pattern: str, published: Mapping[str, Mapping[str, Any]]) -> str:
    """Return the regular expression that a user's `pattern` names, or is."""
    check_text(pattern, "the pattern")
    if pattern in published:
        return str(published[pattern]["pat_str"])
    if _LIKE_A_NAME.fullmatch(pattern):
        raise KotokError(f"{_unknown_name(pattern, list(published))}, or give a regular expression")
    _check_matches(pattern)
    return pattern


def _unknown_name(name: str, choices: list[str]) -> str:
    try:
        meant = require("tiktoken", "a tiktoken encoding").encoding_name_for_model(name.lower())
    except KeyError:
        return unknown_choice("pattern", name, choices)
    return (
        f"the pattern {name!r} names a model (did you mean {meant!r}?); "
        f"choose from: {', '.join(choices)}"
    )


def _check_matches(pattern: str) -> None:
    library = require("tiktoken", "a tiktoken encoding")
    try:
        encoding = library.Encoding(
            "probe", pat_str=pattern, mergeable_ranks=_PROBE_RANKS, special_tokens={}
        )
        results = [encoding.encode(text) for text in _PROBES]
    except ValueError as error:
        raise KotokError(f"tiktoken refuses the pattern {pattern!r} ({error}); mend it") from None
    if any(_EMPTY_RANK in ranks for ranks in results):
        raise KotokError(
            f"the pattern {pattern!r} matches the empty string, which tiktoken cannot encode; "
            "make every match take a character, as with + for *"
        )
    for text, ranks in zip(_PROBES, results, strict=True):
        kept = bytes(ranks).decode()
        if kept != text:
            lost = next(char for char in text if kept.count(char) < text.count(char))
            raise KotokError(
                f"the pattern {pattern!r} skips {lost!r}, which tiktoken would drop; "
                r"make it match all text, as by ending it with |\s|\S"
            )
