"""The pre-tokenizer that cuts around the matches of a regular expression."""

import math
import re
import sys
from array import array
from collections.abc import Iterable
from typing import Any

from kotok._util.arguments import plain_number
from kotok._util.texts import check_text
from kotok.errors import KotokError
from kotok.pre_tokenizers.base import PreTokenizer
from kotok.text.unicode_classes import Ranges

# A pattern is part of a tokenizer file, and a bad one can backtrack almost forever.
TIMEOUT_SECONDS = 20.0
# The regex package compiles x{n} to n copies of x, so a short pattern could fill the memory.
_MAX_COPIED_CHARS = 200_000
# Finds the n of x{n} and x{n,m}, and the parenthesis before it if x is a group.
_MIN_REPEAT = re.compile(r"(\)?)\{0*([1-9][0-9]{0,11})")


def _default_pattern(digits: int) -> str:
    """cpp/default_regex.h is the twin of this pattern."""
    return (
        r"'(?i:[dmst]|ll|re|ve)\b|[\p{L}\p{M}]+|"
        rf"\p{{N}}{{1,{digits:d}}}|[^\s\p{{L}}\p{{M}}\p{{N}}]+"
    )


DIGITS_BY_DEFAULT_PATTERN = {_default_pattern(digits): digits for digits in (1, 3)}


class Regex(PreTokenizer):
    r"""`regex`: cuts before and after each match of a pattern.

    Text between the matches is kept. The default pattern is like GPT's. It matches English
    contractions, runs of letters, groups of digits, and runs of other characters.

    Args:
        pattern: A pattern in the syntax of the `regex` package. It sees one line at a time,
            without the white space at the ends of the line.
        digits: How many digits the default pattern groups together: 1 or 3. None means 3.

    Attributes:
        pattern: The pattern in use.

    Raises:
        KotokError: The pattern is not valid or repeats too much, `digits` is not 1 or 3, or both
            arguments are given.

    Example:
        >>> sorted(set(kotok.pre_tokenizers.Regex().cuts("12345원")))  # 123|45|원
        [0, 3, 5, 6]
        >>> kotok.pre_tokenizers.Regex(r"\p{Hangul}+").cuts("GPT는")
        [3, 4]
    """

    name = "regex"
    needs_analyzer = False

    def __init__(self, pattern: str | None = None, *, digits: int | None = None) -> None:
        import regex

        digits = plain_number(digits)
        if pattern is None:
            if digits is not None and (type(digits) is not int or digits not in (1, 3)):
                raise KotokError(f"digits is {digits!r}; choose from: 1, 3")
            pattern = _default_pattern(digits or 3)
        elif digits is not None:
            raise KotokError("digits changes only the default pattern; give one of the two")
        check_text(pattern, "the pattern")
        if _estimate_compiled_size(pattern) > _MAX_COPIED_CHARS:
            raise KotokError(f"the pattern {pattern[:80]!r} repeats too much; use + for a long run")
        try:
            self._compiled = regex.compile(pattern)
        except (regex.error, RecursionError, ValueError) as error:
            raise KotokError(f"the pattern {pattern!r} is not valid ({error}); fix it") from None
        self.pattern = pattern

    def __setstate__(self, state: dict[str, Any]) -> None:
        import regex

        vars(self).update(state)
        # A pickle holds compiled code, which another version of regex reads as another pattern.
        self._compiled = regex.compile(self.pattern)

    def settings(self) -> dict[str, Any]:
        """Return what a tokenizer file records of this pre-tokenizer.

        Returns:
            The pattern. The default pattern is saved in full too.

        Example:
            >>> kotok.pre_tokenizers.Regex("[0-9]+").settings()
            {'pattern': '[0-9]+'}
        """
        return {"pattern": self.pattern}

    def cuts(self, chunk: str) -> Iterable[int]:
        try:
            # Releasing the GIL around each match would take longer than most matches do.
            matches = self._compiled.finditer(chunk, timeout=TIMEOUT_SECONDS, concurrent=False)
            return [edge for match in matches for edge in match.span()]
        except TimeoutError:
            raise KotokError(
                f"the pattern {self.pattern!r} ran for {TIMEOUT_SECONDS:.0f} seconds on "
                f"{chunk[:40]!r}; rewrite it so that it backtracks less"
            ) from None


def ranges_of_classes(*classes: str) -> list[Ranges]:
    """Return the characters of each class, by the Unicode version of the installed `regex`."""
    import regex

    codes = array("I", range(sys.maxunicode + 1))
    all_characters = codes.tobytes().decode("utf-32", "surrogatepass")
    return [
        [(run.start(), run.end() - 1) for run in regex.finditer(f"{one}+", all_characters)]
        for one in classes
    ]


def _estimate_compiled_size(pattern: str) -> int:
    """Return an upper bound in characters, by assuming that all repeated groups are nested."""
    without_comments = re.sub(r"\s|#.*\n", "", pattern)  # as verbose mode reads the pattern
    sizes = []
    for source in (pattern, without_comments):
        repeats = [(group_end, int(count)) for group_end, count in _MIN_REPEAT.findall(source)]
        group_copies = math.prod(count for group_end, count in repeats if group_end)
        sizes.append((len(pattern) + sum(count for _, count in repeats)) * group_copies)
    return max(sizes)
