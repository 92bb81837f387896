"""The normalizers for Unicode's composed forms, NFC and NFKC."""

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

# unicodedata sorts combining marks by insertion, which takes quadratic time on a long run of them.
_SHORT_RUN = 128
# This is compiled on first use. Wide classes take milliseconds, and ordinary text never needs it.
_POSSIBLE_LONG_RUN = f"[^\\x00-\u02ff\u1100-\u11ff\uac00-\ud7a3]{{{_SHORT_RUN},}}"

# Common characters that NFC never changes, moves, or joins to the character before them.
_STABLE = (
    "\0-\u02ff\u0388-\u0482\u1100-\u1160\u1176-\u11a7\u1e00-\u1eff\u2002-\u20bf\u2100-\u2125"
    "\u212c-\u2328\u232b-\u2adb\u2add-\u2bff\u3000-\u3029\u3030-\u3096\u309b-\u9fff\uac00-\ud7a3"
    "\ue000-\uf8ff\ufe00-\ufe0f\ufe30-\uffff\U0001f000-\U0001faff"
)
STABLE_RANGES = tuple((ord(first), ord(last)) for first, last in re.findall("(.)-(.)", _STABLE))

_TYPED_JAMO = re.compile("([\u3131-\u318e]+)")


class NFC(Normalizer):
    """`nfc`: Unicode's composed form, and the default normalizer. Ordinary text does not change.

    It composes Hangul and accents. It also replaces compatibility Hanja, such as U+F914.

    Example:
        >>> kotok.normalizers.NFC().normalize("\\u1112\\u1161\\u11ab글")
        '한글'
    """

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
    """`nfkc`: does what NFC does, and gives plain forms for full-width letters, ①, ㈜ and so on.

    Args:
        keep_typed_jamo: If True, compatibility jamo such as ㅋ do not change. If False, the result
            is exactly Unicode's NFKC, which turns ㅋㅋ into conjoining jamo and ㄱㅏ into 가.

    Raises:
        KotokError: If `keep_typed_jamo` is not a bool.

    Example:
        >>> kotok.normalizers.NFKC().normalize("㈜Ａ① ㄱㅏ")
        '(주)A1 ㄱㅏ'
        >>> kotok.normalizers.NFKC(keep_typed_jamo=False).normalize("ㄱㅏ")
        '가'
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
        for index, part in enumerate(self._split(text)):
            end = start + len(part)
            spans += _source_spans("NFKC", part, start) if index % 2 == 0 else own_spans(start, end)
            start = end
        return spans

    def _split(self, text: str) -> list[str]:
        """Return the parts of `text`. Those at even indexes are normalized, and the rest kept."""
        return _TYPED_JAMO.split(text) if self.keep_typed_jamo else [text]


def compose(form: Form, text: str) -> str:
    """Return the same as `unicodedata.normalize`, but always in linear time."""
    if len(text) > _SHORT_RUN:
        if unicodedata.is_normalized(form, text):
            return text
        text = re.sub(_POSSIBLE_LONG_RUN, lambda run: _sort_marks(form, run[0]), text)
    return unicodedata.normalize(form, text)


@functools.cache
def _unstable_runs() -> re.Pattern[str]:
    return re.compile(f"[^{_STABLE}]+")


def _sort_marks(form: Form, run: str) -> str:
    """Decompose `run`, and sort its combining marks into Unicode's canonical order.

    It sorts a slice at a time, since a list of all the characters would take 50 times their memory.
    """
    table = {ord(char): unicodedata.normalize(_DECOMPOSED[form], char) for char in set(run)}
    result = io.StringIO()
    for _, chars in groupby(run.translate(table), key=lambda char: unicodedata.combining(char) > 0):
        by_class = defaultdict(list)
        while part := sorted(islice(chars, 4096), key=unicodedata.combining):
            for combining_class, marks in groupby(part, key=unicodedata.combining):
                by_class[combining_class].append("".join(marks))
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
