import re
import unicodedata
from collections.abc import Iterator
from itertools import groupby, pairwise

from kotok.normalizers.base import Normalizer, Span, own_spans

# unicodedata sorts combining marks by insertion, which is quadratic on a long run of them.
_SHORT_RUN = 128
_POSSIBLE_LONG_RUN = re.compile(f"[^\\x00-\u02ff\u1100-\u11ff\uac00-\ud7a3]{{{_SHORT_RUN},}}")


class NFC(Normalizer):
    """`nfc`: Unicode's composed form, which the analyzer needs. Ordinary text stays as it is."""

    name = "nfc"

    def normalize(self, text: str) -> str:
        return _nfc(text)

    def source_spans(self, text: str) -> list[Span]:
        if unicodedata.is_normalized("NFC", text):
            return own_spans(0, len(text))
        spans: list[Span] = []
        for start, end in pairwise([*_cluster_starts(text), len(text)]):
            cluster = text[start:end]
            composed = _nfc(cluster)
            if composed == cluster:
                spans += own_spans(start, end)
            else:
                spans += [(start, end)] * len(composed)
        return spans


def _nfc(text: str) -> str:
    if len(text) > _SHORT_RUN:
        if unicodedata.is_normalized("NFC", text):
            return text
        text = _POSSIBLE_LONG_RUN.sub(_sort_marks, text)
    return unicodedata.normalize("NFC", text)


def _sort_marks(run: re.Match[str]) -> str:
    decomposed = "".join(unicodedata.normalize("NFD", char) for char in run.group())
    groups = groupby(decomposed, key=lambda char: unicodedata.combining(char) > 0)
    return "".join("".join(sorted(chars, key=unicodedata.combining)) for _, chars in groups)


def _cluster_starts(text: str) -> Iterator[int]:
    """Yield the positions across which NFC neither composes nor reorders."""
    yield 0
    start = 0
    for position in range(1, len(text)):
        char = text[position]
        if unicodedata.combining(unicodedata.normalize("NFD", char)[0]):
            continue
        last = _nfc(text[start:position])[-1]
        if _nfc(last + char) == last + _nfc(char):
            start = position
            yield start
