"""Reads a document line by line, whatever its encoding and line ends."""

import io
import re
from collections.abc import Iterator
from itertools import chain
from pathlib import Path

from kotok._util.progress import Advance, no_advance
from kotok.corpus import limits
from kotok.corpus.documents import Document, open_documents
from kotok.corpus.encodings import BAD_BYTES, Decoder
from kotok.corpus.tally import SKIPPED, Reading
from kotok.errors import KotokError

_HEAD_CHARS = 1 << 18
_LONE_CR = re.compile("\r[^\r\n]")


class Text:
    """The characters of a document. Bytes that cannot be decoded appear as `BAD_BYTES`."""

    def __init__(self, document: Document, reading: Reading) -> None:
        self.name, self.reading = document.name, reading
        self._decoder = Decoder(reading.encoding)
        self.parts = self._warn_if_guessed(self._decoder.decode(document.blocks()))

    def head(self) -> str:
        """Return the start of the text without consuming it. On a pipe, this waits for input."""
        parts: list[str] = []
        size = 0
        while size < _HEAD_CHARS and (part := next(self.parts, None)) is not None:
            parts.append(part)
            size += len(part)
        self.parts = chain(parts, self.parts)
        return "".join(parts)[:_HEAD_CHARS]

    def head_lines(self) -> list[str]:
        """Return the lines of `head`, without a last line that may be incomplete."""
        head = self.head()
        converted = "".join(_convert_line_ends(iter([head])))
        lines = [line.rstrip("\r") for line in converted.split("\n")]
        return lines[:-1] if len(head) == _HEAD_CHARS and len(lines) > 1 else lines

    def lines(self) -> Iterator[list[str]]:
        """Yield the lines without their ends, as many at a time as have arrived."""
        unfinished: list[str] = []
        size, number = 0, 1
        for text in _convert_line_ends(self.parts):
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
            if self._decoder.met_bad_bytes:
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
            f"{self.name}, line {line_number}: the bytes are not valid {self._decoder.encoding}; "
            "fix that line, or name the file's encoding with --encoding, or encoding= in Python",
        )

    def _warn_if_guessed(self, parts: Iterator[str]) -> Iterator[str]:
        for part in parts:
            if self._decoder.encoding == "cp949" and not self.reading.encoding:
                self.reading.tally.warn_once(
                    "cp949",
                    f"{self.name} is not UTF-8, so it is read as CP949; "
                    "name its encoding to be sure",
                )
            yield part


def read_lines(
    path: Path, encoding: str | None = None, advance: Advance = no_advance
) -> Iterator[list[str]]:
    """Yield the lines of a file as they are, without detecting tables or JSON."""
    for document in open_documents(path, advance):
        if document.binary_format:
            raise KotokError(f"{document.name} is {document.binary_format}; export it as text")
        yield from Text(document, Reading(encoding)).good_lines()


def _convert_line_ends(texts: Iterator[str]) -> Iterator[str]:
    """Turn CR into LF, but only in a file whose start has no LF, or hardly any.

    In any other file a lone CR is text, so that line numbers agree with `wc -l` and `paste`.
    """
    head: list[str] = []
    size = 0
    for text in texts:
        head.append(text)
        if "\n" in text:
            # An editor may have added the last LF, or a cell may contain an LF.
            if len(_LONE_CR.findall(text)) > max(10, 3 * text.count("\n")):
                break
            yield from chain(head, texts)
            return
        size += len(text)
        if text.count("\r") > 100 or size > limits.MAX_TEXT_CHARS:
            break
    translator = io.IncrementalNewlineDecoder(None, translate=True)
    for text in chain(head, texts):
        yield translator.decode(text)
    yield translator.decode("", final=True)
