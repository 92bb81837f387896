import math
import re
from collections.abc import Iterable
from typing import Any

from kotok._util.texts import check_text
from kotok.errors import KotokError
from kotok.pre_tokenizers.base import PreTokenizer

# A pattern is part of a tokenizer file, so one that backtracks without end must not hang a job.
TIMEOUT_SECONDS = 20.0
# The regex package compiles x{n} to n copies of x, so a short pattern could fill the memory.
_MAX_COPIED_CHARS = 200_000
_LEAST_REPEATS = re.compile(r"(\)?)\{0*([1-9][0-9]{0,11})")


class Regex(PreTokenizer):
    """`regex`: cuts before and after each match of `pattern`, in the `regex` package's syntax.

    The default is GPT's kind: English contractions, letters, `digits` (1 or 3) digits at a time,
    and runs of other characters.
    """

    name = "regex"
    needs_analyzer = False

    def __init__(self, pattern: str | None = None, *, digits: int | None = None) -> None:
        import regex

        if pattern is None:
            if digits is not None and (type(digits) is not int or digits not in (1, 3)):
                raise KotokError(f"digits is {digits!r}; choose from: 1, 3")
            pattern = (
                r"'(?i:[dmst]|ll|re|ve)\b|[\p{L}\p{M}]+|"
                rf"\p{{N}}{{1,{digits or 3:d}}}|[^\s\p{{L}}\p{{M}}\p{{N}}]+"
            )
        elif digits is not None:
            raise KotokError("digits changes only the default pattern; give one of the two")
        check_text(pattern, "the pattern")
        if _copied_chars(pattern) > _MAX_COPIED_CHARS:
            raise KotokError(f"the pattern {pattern[:80]!r} repeats too much; use + for a long run")
        try:
            self._compiled = regex.compile(pattern)
        except (regex.error, RecursionError, ValueError) as error:
            raise KotokError(f"the pattern {pattern!r} is not valid ({error}); mend it") from None
        self.pattern = pattern

    def settings(self) -> dict[str, Any]:
        return {"pattern": self.pattern}

    def cuts(self, chunk: str) -> Iterable[int]:
        try:
            matches = self._compiled.finditer(chunk, timeout=TIMEOUT_SECONDS)
            return [edge for match in matches for edge in match.span()]
        except TimeoutError:
            raise KotokError(
                f"the pattern {self.pattern!r} ran for {TIMEOUT_SECONDS:.0f} seconds on "
                f"{chunk[:40]!r}; rewrite it so that it backtracks less"
            ) from None


def _copied_chars(pattern: str) -> int:
    """An upper bound: as if each repeated group lay inside the next."""
    sizes = []
    for spelling in (pattern, re.sub(r"\s|#.*\n", "", pattern)):  # as verbose mode reads it
        found = [(closer, int(count)) for closer, count in _LEAST_REPEATS.findall(spelling)]
        groups = math.prod(count for closer, count in found if closer)
        sizes.append((len(pattern) + sum(count for _, count in found)) * groups)
    return max(sizes)
