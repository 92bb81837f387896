"""Names the encoding of a file."""

import codecs

from kotok.errors import KotokError

_ENCODINGS = ["utf-8", "utf-8-sig", "cp949"]
_ENCODINGS += ["utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be"]
_ASCII = bytes(range(1, 128))
_SAMPLE_BYTES = 4096


def detect_encoding(block: bytes) -> str | None:
    """Return None if `block` is ASCII, which reads the same in UTF-8 and in CP949."""
    if block.isascii() and b"\0" not in block:
        return None
    import chardet

    ascii_bytes = len(block) - len(block.lstrip(_ASCII))
    start = ascii_bytes // 4 * 4  # a character of UTF-32 starts at a multiple of 4
    sample = block[start : start + _SAMPLE_BYTES]
    found = chardet.detect(sample, include_encodings=_ENCODINGS, no_match_encoding="utf-8")
    return codecs.lookup(found["encoding"] or "utf-8").name


def checked_encoding(encoding: str) -> str:
    try:
        "".encode(encoding)
    except (LookupError, TypeError, ValueError):
        raise KotokError(f"unknown encoding {encoding!r}; try utf-8, utf-16 or cp949") from None
    # Files called EUC-KR often use the extra syllables of CP949, which is a superset of it.
    return "cp949" if codecs.lookup(encoding).name == "euc_kr" else encoding
