"""Checks the pattern that a user gives for a tiktoken file.

tiktoken accepts any regular expression. With a bad one, it later drops text or panics.
"""

import re
from collections.abc import Mapping
from typing import Any

from kotok._util.texts import check_text
from kotok.errors import KotokError, unknown_choice

# Such a pattern must be a mistyped name. As a regular expression, it would match almost no text.
_LIKE_A_NAME = re.compile(r"\s*\w[\w\s./:-]*")

_TEST_TEXTS = ("", " ", "Kim's GPT-4o_x,  3.14159 (café)!?\t\r\n\n학교에서 ㅋㅋ 漢字 🍜\xa0“끝” ")

# With a rank for the empty string, an empty match gives that rank instead of a panic.
_EMPTY_RANK = 256
_TEST_RANKS = {bytes([byte]): byte for byte in range(256)} | {b"": _EMPTY_RANK}


def resolve_pattern(tiktoken: Any, pattern: str, published: Mapping[str, Any]) -> str:
    """Return the regular expression for `pattern`, which may be the name of an encoding."""
    check_text(pattern, "the pattern")
    if pattern in published:
        return str(published[pattern]["pat_str"])
    if not _LIKE_A_NAME.fullmatch(pattern):
        _check_matches_all_text(tiktoken, pattern)
        return pattern
    try:
        encoding_name = tiktoken.encoding_name_for_model(pattern.lower())
        problem = (
            f"the pattern {pattern!r} names a model (did you mean {encoding_name!r}?); "
            f"choose from: {', '.join(published)}"
        )
    except KeyError:
        problem = unknown_choice("pattern", pattern, published)
    raise KotokError(f"{problem}, or give a regular expression")


def _check_matches_all_text(tiktoken: Any, pattern: str) -> None:
    try:
        encoding = tiktoken.Encoding(
            "test", pat_str=pattern, mergeable_ranks=_TEST_RANKS, special_tokens={}
        )
        results = [encoding.encode(text) for text in _TEST_TEXTS]
    except ValueError as error:
        raise KotokError(f"tiktoken refuses the pattern {pattern!r} ({error}); fix it") from None
    if any(_EMPTY_RANK in ranks for ranks in results):
        raise KotokError(
            f"the pattern {pattern!r} matches the empty string, which tiktoken cannot encode; "
            "make every match take at least one character, for example with + instead of *"
        )
    for text, ranks in zip(_TEST_TEXTS, results, strict=True):
        kept = bytes(ranks).decode()
        if kept != text:
            lost = next(char for char in text if kept.count(char) < text.count(char))
            raise KotokError(
                f"the pattern {pattern!r} skips {lost!r}, which tiktoken would drop; "
                r"make it match all text, for example by ending it with |\s|\S"
            )
