"""The normalizer for long runs of one character, such as ㅋㅋㅋㅋㅋ."""

import re
from typing import Any

from kotok._util.arguments import check_whole_number
from kotok.normalizers.base import Normalizer, Span, close_gaps, own_spans


class ShortenRepeats(Normalizer):
    """`repeats`: shortens each long run of one character. Digits and white space do not change.

    Args:
        keep: How many characters of a run to keep, from 1 to 1,000.

    Raises:
        KotokError: If `keep` is not a whole number in that range.

    Example:
        >>> kotok.normalizers.ShortenRepeats(keep=2).normalize("대박ㅋㅋㅋㅋㅋ 10000원")
        '대박ㅋㅋ 10000원'
    """

    name = "repeats"

    def __init__(self, keep: int = 3) -> None:
        keep = check_whole_number("keep", keep, 1, 1000)
        self.keep = keep
        self._long_run = re.compile(rf"(([^\d\s])\2{{{keep - 1}}})\2+")

    def settings(self) -> dict[str, Any]:
        return {"keep": self.keep}

    def normalize(self, text: str) -> str:
        return self._long_run.sub(r"\1", text)

    def source_spans(self, text: str) -> list[Span]:
        spans: list[Span] = []
        done = 0
        for run in self._long_run.finditer(text):
            spans += own_spans(done, run.end(1))
            done = run.end()
        return close_gaps(spans + own_spans(done, len(text)), len(text))
