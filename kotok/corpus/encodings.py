"""Tells apart the encodings that Korean text comes in.

General detectors guess among a hundred encodings and go wrong on short text. Here there are only
three families, and strict decoding nearly always settles it.
"""

import codecs
import re
from collections.abc import Iterator
from itertools import chain

from kotok.errors import KotokError, warn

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


class UndecodableBytes(Exception):
    """Raised after all the text before the bytes was yielded, so the caller knows the line."""


def decode_blocks(blocks: Iterator[bytes], name: str, encoding: str | None) -> Iterator[str]:
    """Yield the text of `blocks`, without its byte order mark."""
    at_start = True
    if encoding is None:
        # One byte of UTF-16 would pass for ASCII.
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
        encoding = _detect(sample)
        if encoding == "cp949":
            warn(f"{name} is not UTF-8, so it is read as CP949; name its encoding to be sure")
        blocks = chain([sample], blocks)

    for text in _decode(blocks, encoding):
        if text:
            yield text.removeprefix("\ufeff") if at_start else text
            at_start = False


def _read_until(pattern: bytes, sample: bytes, blocks: Iterator[bytes]) -> bytes:
    """Extend a short sample until it has `pattern`, since a pipe may give a byte at a time."""
    while len(sample) < _SAMPLE_BYTES and not re.search(pattern, sample):
        if not (block := next(blocks, b"")):
            break
        sample += block
    return sample


def _detect(sample: bytes) -> str:
    for mark, encoding in _BY_MARK.items():
        if sample.startswith(mark):
            return encoding
    if b"\0" in sample:
        share, encoding = max((_familiar_share(sample, name), name) for name in _BY_MARK.values())
        if share > 0.6:
            return encoding
    as_utf8 = sample.decode("utf-8", "replace")
    # Damaged UTF-8 must be reported as that, not read as CP949 nonsense.
    if len(_HANGUL.findall(as_utf8)) >= as_utf8.count("\ufffd"):
        return "utf-8"
    return max("utf-8", "cp949", key=lambda encoding: _valid_bytes(sample, encoding))


def _familiar_share(sample: bytes, encoding: str) -> float:
    text = sample[:_SAMPLE_BYTES].decode(encoding, "replace")
    return len(_HANGUL_OR_ASCII.findall(text)) / len(text)


def _valid_bytes(sample: bytes, encoding: str) -> int:
    try:
        codecs.getincrementaldecoder(encoding)().decode(sample)
    except UnicodeDecodeError as error:
        return error.start
    return len(sample)


def _decode(blocks: Iterator[bytes], encoding: str) -> Iterator[str]:
    try:
        "".encode(encoding)
    except (LookupError, TypeError, ValueError):
        raise KotokError(f"unknown encoding {encoding!r}; try utf-8, utf-16 or cp949") from None
    # Files called EUC-KR often use the further syllables of CP949, which contains it.
    if codecs.lookup(encoding).name == "euc_kr":
        encoding = "cp949"

    decoder = codecs.getincrementaldecoder(encoding)()
    for block in chain(blocks, [b""]):
        state = decoder.getstate()
        try:
            yield decoder.decode(block, final=not block)
        except UnicodeError as error:
            if isinstance(error, UnicodeDecodeError):
                decoder.setstate(state)
                bad_and_after = len(error.object) - error.start
                yield decoder.decode(block[: max(0, len(block) - bad_and_after)])
            raise UndecodableBytes(encoding) from None
