"""Unicode's composed forms, with offsets."""

import functools
import io
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby, islice, pairwise
from typing import Any, Literal

from kotok._util.arguments import check_flag
from kotok.normalizers.base import Normalizer, Span, own_spans

Form = Literal["NFC", "NFKC"]

_DECOMPOSED: dict[Form, Literal["NFD", "NFKD"]] = {"NFC": "NFD", "NFKC": "NFKD"}

# unicodedata sorts combining marks by insertion, which is quadratic on a long run of them.
_SHORT_RUN = 128
_SLICE_CHARS = 4096
# Not compiled here: such wide classes take milliseconds, and ordinary text never needs them.
_POSSIBLE_LONG_RUN = f"[^\\x00-\u02ff\u1100-\u11ff\uac00-\ud7a3]{{{_SHORT_RUN},}}"

STABLE_RANGES = (
    *((0x0000, 0x02FF), (0x0388, 0x0482), (0x1100, 0x1160), (0x1176, 0x11A7), (0x1E00, 0x1EFF)),
    *((0x2002, 0x20BF), (0x2100, 0x2125), (0x212C, 0x2328), (0x232B, 0x2ADB), (0x2ADD, 0x2BFF)),
    *((0x3000, 0x3029), (0x3030, 0x3096), (0x309B, 0x9FFF), (0xAC00, 0xD7A3), (0xE000, 0xF8FF)),
    *((0xFE00, 0xFE0F), (0xFE30, 0xFFFF), (0x1F000, 0x1FAFF)),
)
"""Common characters that NFC never changes, moves or joins to the one before them."""

_TYPED_JAMO = re.compile("([\u3131-\u318e]+)")


class NFC(Normalizer):
    """`nfc`: Unicode's composed form. Ordinary text stays as it is."""

    name = "nfc"
    lossy = False

    def normalize(self, text: str) -> str:
        return compose("NFC", text)

    def source_spans(self, text: str) -> list[Span]:
        spans: list[Span] = []
        done = 0
        for run in _unstable_runs().finditer(text):
            start = max(run.start() - 1, 0)
            spans += own_spans(done, start) + _source_spans("NFC", text[start : run.end()], start)
            done = run.end()
        return spans + own_spans(done, len(text))


class NFKC(Normalizer):
    """`nfkc`: NFC, and plain forms for full-width letters, ①, ㈜ and the like.

    Unicode's NFKC also turns ㅋㅋ into look-alikes and ㄱㅏ into 가. That happens only with
    `keep_typed_jamo=False`.
    """

    name = "nfkc"

    def __init__(self, keep_typed_jamo: bool = True) -> None:
        check_flag("keep_typed_jamo", keep_typed_jamo)
        self.keep_typed_jamo = keep_typed_jamo

    def settings(self) -> dict[str, Any]:
        return {"keep_typed_jamo": self.keep_typed_jamo}

    def normalize(self, text: str) -> str:
        parts = self._split(text)
        parts[::2] = [compose("NFKC", part) for part in parts[::2]]
        return "".join(parts)

    def source_spans(self, text: str) -> list[Span]:
        spans: list[Span] = []
        start = 0
        for number, part in enumerate(self._split(text)):
            end = start + len(part)
            spans += own_spans(start, end) if number % 2 else _source_spans("NFKC", part, start)
            start = end
        return spans

    def _split(self, text: str) -> list[str]:
        """Return parts to normalize and parts to keep, in turn."""
        return _TYPED_JAMO.split(text) if self.keep_typed_jamo else [text]


def compose(form: Form, text: str) -> str:
    """`unicodedata.normalize`, in linear time."""
    if len(text) > _SHORT_RUN:
        if unicodedata.is_normalized(form, text):
            return text
        text = re.sub(_POSSIBLE_LONG_RUN, lambda run: _sort_marks(form, run[0]), text)
    return unicodedata.normalize(form, text)


@functools.cache
def _unstable_runs() -> re.Pattern[str]:
    ranges = "".join(f"\\U{first:08X}-\\U{last:08X}" for first, last in STABLE_RANGES)
    return re.compile(f"[^{ranges}]+")


def _sort_marks(form: Form, run: str) -> str:
    """A slice at a time, since a list of all the characters would take 50 times their memory."""
    decomposed = run.translate(
        {ord(char): unicodedata.normalize(_DECOMPOSED[form], char) for char in set(run)}
    )
    result = io.StringIO()
    for _, chars in groupby(decomposed, key=lambda char: unicodedata.combining(char) > 0):
        by_class = defaultdict(list)
        while part := sorted(islice(chars, _SLICE_CHARS), key=unicodedata.combining):
            for combining_class, alike in groupby(part, key=unicodedata.combining):
                by_class[combining_class].append("".join(alike))
        for combining_class in sorted(by_class):
            result.writelines(by_class[combining_class])
    return result.getvalue()


def _source_spans(form: Form, text: str, offset: int) -> list[Span]:
    if unicodedata.is_normalized(form, text):
        return own_spans(offset, offset + len(text))
    spans: list[Span] = []
    for start, end in pairwise([*_cluster_starts(form, text), len(text)]):
        cluster = text[start:end]
        composed = compose(form, cluster)
        if composed == cluster:
            spans += own_spans(offset + start, offset + end)
        else:
            spans += [(offset + start, offset + end)] * len(composed)
    return spans


def _cluster_starts(form: Form, text: str) -> Iterator[int]:
    """Yield the positions across which `form` neither composes nor reorders."""
    yield 0
    start = 0
    for position in range(1, len(text)):
        char = text[position]
        if unicodedata.combining(unicodedata.normalize(_DECOMPOSED[form], char)[0]):
            continue
        last = compose(form, text[start:position])[-1]
        if compose(form, last + char) == last + compose(form, char):
            start = position
            yield start
