"""Reads a document as characters, or line by line."""

import codecs
import io
import re
from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import cast

from kotok._util.progress import Advance, no_advance
from kotok.corpus import limits
from kotok.corpus.documents import BadDocument, Document, open_documents
from kotok.corpus.encodings import checked_encoding, detect_encoding
from kotok.corpus.reading import SKIPPED, Reading
from kotok.errors import KotokError

BAD_BYTES = "\udfff"
"""Stands for bytes that cannot be decoded. Valid bytes never decode to a lone surrogate."""
MARK_BAD_BYTES = "kotok.mark"
codecs.register_error(
    MARK_BAD_BYTES, lambda error: (BAD_BYTES, cast(UnicodeDecodeError, error).end)
)

_HEAD_CHARS = 1 << 18
_HEAD_LINES = 2000
_LONE_CR = re.compile("\r[^\r\n]")


class Text:
    """The characters of a document, in `parts` that can be read once."""

    def __init__(self, document: Document, reading: Reading) -> None:
        self.name, self.reading = document.name, reading
        self.encoding = reading.encoding and checked_encoding(reading.encoding)
        self.met_bad_bytes = False
        self.parts = _with_lf_line_ends(self._decode(document.blocks()))

    def head(self) -> str:
        """Return the start of the text without consuming it. On a pipe, this waits for input."""
        head = ""
        while len(head) < _HEAD_CHARS and (part := next(self.parts, None)) is not None:
            head += part
        self.parts = chain([head], self.parts)
        return head[:_HEAD_CHARS]

    def head_lines(self) -> list[str]:
        """Return the first lines, without a last line that may be incomplete."""
        head = self.head()
        lines = head.split("\n", _HEAD_LINES)
        if len(head) == _HEAD_CHARS and len(lines) > 1:
            lines.pop()
        return [line.rstrip("\r") for line in lines[:_HEAD_LINES]]

    def lines(self) -> Iterator[list[str]]:
        """Yield the lines without their ends, as many at a time as have arrived."""
        unfinished: list[str] = []
        size, number = 0, 1
        for text in self.parts:
            *lines, rest = text.split("\n")
            if size + len(lines[0] if lines else rest) > limits.MAX_TEXT_CHARS:
                raise limits.too_long(f"{self.name}, line {number}")
            if lines:
                lines[0] = "".join([*unfinished, lines[0]])
                unfinished.clear()
                size, number = 0, number + len(lines)
                # Strip every final CR, because text mode on Windows can double the CR of a CRLF.
                has_cr = "\r" in text or "\r" in lines[0]
                yield [line.rstrip("\r") for line in lines] if has_cr else lines
            unfinished.append(rest)
            size += len(rest)
        if last := "".join(unfinished):
            yield [last.rstrip("\r")]

    def good_lines(self) -> Iterator[list[str]]:
        """Like `lines`, but report each line with bad bytes, and yield `SKIPPED` in its place."""
        done = 0
        for lines in self.lines():
            start = 0
            if self.met_bad_bytes:
                for index, line in enumerate(lines):
                    if BAD_BYTES in line:
                        yield lines[start:index]
                        self.report_bad_bytes(done + index + 1)
                        lines[index], start = SKIPPED, index
            yield lines[start:]
            done += len(lines)

    def report_bad_bytes(self, line_number: int) -> None:
        self.reading.fault(
            "undecodable",
            f"{self.name}, line {line_number}: the bytes are not valid {self.encoding}; "
            "fix that line, or name the file's encoding with --encoding, or encoding= in Python",
        )

    def _decode(self, blocks: Iterator[bytes]) -> Iterator[str]:
        for block in blocks:
            self.encoding = self.encoding or detect_encoding(block)
            self.reading.facts["encoding"] = self.encoding or "ascii"
            if not self.encoding:
                yield block.decode("ascii")
                continue
            if self.encoding == "cp949" and not self.reading.encoding:
                message = "is not UTF-8, so it is read as CP949; name its encoding to be sure"
                self.reading.tally.warn_once("cp949", f"{self.name} {message}")
            parts = codecs.iterdecode(chain([block], blocks), self.encoding, MARK_BAD_BYTES)
            try:
                for index, part in enumerate(parts):
                    self.met_bad_bytes |= BAD_BYTES in part
                    yield part if index else part.removeprefix("\ufeff")
            except UnicodeError as error:  # such as utf-16 with no byte order mark
                message = f"{self.name} is not {self.encoding} ({error}); give another --encoding"
                raise BadDocument(message) from None


def read_lines(
    path: Path, encoding: str | None = None, advance: Advance = no_advance
) -> Iterator[list[str]]:
    """Yield the lines of a file as they are, without detecting tables or JSON."""
    for document in open_documents(path, advance):
        if document.binary_format:
            raise KotokError(f"{document.name} is {document.binary_format}; export it as text")
        yield from Text(document, Reading(encoding)).good_lines()


def _with_lf_line_ends(parts: Iterator[str]) -> Iterator[str]:
    """Turn CR into LF, but only in a file whose start has no LF, or hardly any.

    In any other file a lone CR is text, so that line numbers agree with `wc -l` and `paste`.
    """
    first = next(parts, "")
    parts = chain([first], parts)
    # An editor may have added the last LF, or a cell may hold an LF.
    most_crs = max(10, 3 * first.count("\n")) if "\n" in first else 0
    if len(_LONE_CR.findall(first)) > most_crs:
        parts = map(io.IncrementalNewlineDecoder(None, translate=True).decode, parts)
    yield from parts
