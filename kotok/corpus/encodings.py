"""Detects and decodes the encodings that Korean text comes in.

General detectors guess among a hundred encodings, and are often wrong on short text. Korean text
has only three families of encodings, and strict decoding nearly always shows the right one.
"""

import codecs
import re
from collections.abc import Iterator
from itertools import chain
from typing import cast

from kotok.errors import KotokError

# UTF-32 comes first, because its little-endian mark starts like that of UTF-16.
_BY_MARK = {
    codecs.BOM_UTF32_LE: "utf-32-le",
    codecs.BOM_UTF32_BE: "utf-32-be",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
    codecs.BOM_UTF8: "utf-8",
}
_SAMPLE_BYTES = 1 << 16
_LINE_BEYOND_ASCII = rb"(?m)^[\x01-\x09\x0b-\x7f]*[\0\x80-\xff].*\n"
_HANGUL = re.compile("[가-힣ㄱ-ㅣ]")
_HANGUL_OR_ASCII = re.compile("[가-힣ㄱ-ㅣ\t\n\r -~]")


# Marks bytes that cannot be decoded. Valid bytes never decode to a lone surrogate.
BAD_BYTES = "\udfff"
codecs.register_error("kotok.mark", lambda error: (BAD_BYTES, cast(UnicodeDecodeError, error).end))


class Decoder:
    """Decodes one document, and detects its encoding if none is given."""

    def __init__(self, encoding: str | None) -> None:
        self.encoding = None if encoding is None else checked_encoding(encoding)
        self.met_bad_bytes = False

    def decode(self, blocks: Iterator[bytes]) -> Iterator[str]:
        """Yield the text of `blocks`, without its byte order mark."""
        at_start = True
        if self.encoding is None:
            # Read a whole line, because the first byte of UTF-16 can look like ASCII.
            first = _read_until(rb"\n", b"", blocks)
            for block in chain([first], blocks):
                if not block.isascii() or b"\0" in block:
                    break
                # ASCII reads the same in UTF-8 and CP949, so the choice can wait.
                at_start = False
                yield block.decode()
            else:
                return
            sample = _read_until(_LINE_BEYOND_ASCII, block, blocks)
            self.encoding = _detect_encoding(sample)
            blocks = chain([sample], blocks)

        decoder = codecs.getincrementaldecoder(self.encoding)("kotok.mark")
        for block in chain(blocks, [b""]):
            try:
                text = decoder.decode(block, final=not block)
            except UnicodeError:  # utf-16 with no byte order mark
                text = BAD_BYTES
            self.met_bad_bytes |= BAD_BYTES in text
            if text:
                yield text.removeprefix("\ufeff") if at_start else text
                at_start = False


def checked_encoding(encoding: str) -> str:
    try:
        "".encode(encoding)
    except (LookupError, TypeError, ValueError):
        raise KotokError(f"unknown encoding {encoding!r}; try utf-8, utf-16 or cp949") from None
    # Files called EUC-KR often use the extra syllables of CP949, which is a superset of it.
    return "cp949" if codecs.lookup(encoding).name == "euc_kr" else encoding


def _read_until(pattern: bytes, sample: bytes, blocks: Iterator[bytes]) -> bytes:
    """Extend a short sample until it has `pattern`, since a pipe may give a byte at a time."""
    while len(sample) < _SAMPLE_BYTES and not re.search(pattern, sample):
        if not (block := next(blocks, b"")):
            break
        sample += block
    return sample


def _detect_encoding(sample: bytes) -> str:
    for mark, encoding in _BY_MARK.items():
        if sample.startswith(mark):
            return encoding
    if b"\0" in sample:
        share, encoding = max((_readable_share(sample, name), name) for name in _BY_MARK.values())
        if share > 0.6:
            return encoding
    as_utf8 = sample.decode("utf-8", "replace")
    # Damaged UTF-8 must be reported as damaged, not read as CP949 nonsense.
    if len(_HANGUL.findall(as_utf8)) >= as_utf8.count("\ufffd"):
        return "utf-8"
    return max("utf-8", "cp949", key=lambda encoding: _count_valid_bytes(sample, encoding))


def _readable_share(sample: bytes, encoding: str) -> float:
    """Return the share of the characters that are Hangul or ASCII in this encoding."""
    text = sample[:_SAMPLE_BYTES].decode(encoding, "replace")
    return len(_HANGUL_OR_ASCII.findall(text)) / len(text)


def _count_valid_bytes(sample: bytes, encoding: str) -> int:
    try:
        codecs.getincrementaldecoder(encoding)().decode(sample)
    except UnicodeDecodeError as error:
        return error.start
    return len(sample)
