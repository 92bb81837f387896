"""Reads the bytes of a file or a pipe as they come, and unpacks gz, bz2 and xz."""

import contextlib
import io
import os
import re
import sys
import zlib
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import cast

from kotok.errors import KotokError, describe
from kotok.progress import Advance

STANDARD_INPUT = Path("-")

_BLOCK_BYTES = 1 << 20

_OTHER_FORMATS = {
    b"PK\x03\x04": "a zip archive or an Office file",
    b"\xd0\xcf\x11\xe0": "an HWP or Office file",
    b"\x28\xb5\x2f\xfd": "compressed with zstd",
    b"PAR1\x15": "a Parquet file",
    b"%PDF-": "a PDF file",
}


def source_name(path: Path) -> str:
    return "standard input" if path == STANDARD_INPUT else str(path)


def total_bytes(paths: Iterable[Path]) -> int | None:
    """Return the size of the files, or None if one is a pipe."""
    total = 0
    for path in paths:
        if path == STANDARD_INPUT or not os.path.isfile(path):
            return None
        total += path.stat().st_size
    return total


def read_blocks(path: Path, advance: Advance) -> Iterator[bytes]:
    """Yield the content of `path`, never waiting for more than a pipe has to give."""
    name = source_name(path)
    try:
        with _open(path) as stored, _unpacked(stored) as content:
            seekable = stored.seekable()
            reported = stored.tell() if seekable else 0
            block = content.read1(_BLOCK_BYTES)
            _refuse_other_formats(name, block)
            while block:
                yield block
                position = stored.tell() if seekable else reported + len(block)
                advance(position - reported)
                reported = position
                block = content.read1(_BLOCK_BYTES)
    except (OSError, EOFError, zlib.error) as error:
        if isinstance(error, OSError) and error.errno:
            problem = f"{describe(error)}; give the path of a readable text file"
        else:
            problem = f"it is cut short or damaged ({error}); copy or compress it again"
        raise KotokError(f"cannot read {name}: {problem}") from None


def _open(path: Path) -> contextlib.AbstractContextManager[io.BufferedReader]:
    if path == STANDARD_INPUT:
        return contextlib.nullcontext(cast(io.BufferedReader, sys.stdin.buffer))
    return open(path, "rb")


@contextlib.contextmanager
def _unpacked(stored: io.BufferedReader) -> Iterator[io.BufferedIOBase]:
    # Imported on need: some Pythons are built without bz2 or lzma, and must still read plain text.
    head = stored.peek(10)
    if head.startswith(b"\x1f\x8b\x08"):
        import gzip

        with gzip.GzipFile(fileobj=stored) as gz_content:
            yield gz_content
    elif re.match(rb"BZh[1-9](1AY&SY|\x17rE8P\x90)", head):
        import bz2

        with bz2.BZ2File(stored) as bz2_content:
            yield bz2_content
    elif head.startswith(b"\xfd7zXZ\0"):
        import lzma

        try:
            with lzma.LZMAFile(stored) as xz_content:
                yield xz_content
        except lzma.LZMAError as error:
            raise OSError(str(error)) from None
    else:
        yield stored


def _refuse_other_formats(name: str, head: bytes) -> None:
    kinds = [kind for magic, kind in _OTHER_FORMATS.items() if head.startswith(magic)]
    if head[257:262] == b"ustar" and b"\0" in head[:257]:
        kinds.append("a tar archive")
    if kinds:
        raise KotokError(f"{name} is {kinds[0]}, not text; unpack it or export it as plain text")
