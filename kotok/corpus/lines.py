"""Reads a text file or a pipe line by line, whatever its encoding and line ends."""

import io
from collections.abc import Iterator
from itertools import chain
from pathlib import Path

from kotok.corpus.blocks import read_blocks, source_name
from kotok.corpus.encodings import UndecodableBytes, decode_blocks
from kotok.errors import KotokError
from kotok.progress import Advance, no_advance


def read_lines(
    path: Path, encoding: str | None = None, advance: Advance = no_advance
) -> Iterator[list[str]]:
    """Yield the lines of `path` without their ends, as many at a time as have arrived."""
    name = source_name(path)
    line_number = 1
    try:
        for lines in _split_lines(decode_blocks(read_blocks(path, advance), name, encoding)):
            yield lines
            line_number += len(lines)
    except UndecodableBytes as error:
        raise KotokError(
            f"{name}, line {line_number}: the bytes are not valid {error}; mend that line, "
            "or name the file's encoding (--encoding, or encoding= in Python)"
        ) from None


def _split_lines(texts: Iterator[str]) -> Iterator[list[str]]:
    unfinished: list[str] = []
    for text in _with_line_feeds(texts):
        *lines, rest = text.split("\n")
        if lines:
            lines[0] = "".join([*unfinished, lines[0]])
            unfinished.clear()
            # All of them: text mode on Windows can double the CR of a CRLF.
            yield [line.rstrip("\r") for line in lines]
        unfinished.append(rest)
    if last := "".join(unfinished):
        yield [last.rstrip("\r")]


def _with_line_feeds(texts: Iterator[str]) -> Iterator[str]:
    """Let CR end lines only in a file that starts with no LF.

    Elsewhere a stray CR is text, so that lines are numbered as `wc -l` and `paste` number them.
    """
    head: list[str] = []
    for text in texts:
        head.append(text)
        if "\n" in text:
            yield from chain(head, texts)
            return
        if text.count("\r") > 100:
            break
    translator = io.IncrementalNewlineDecoder(None, translate=True)
    for text in chain(head, texts):
        yield translator.decode(text)
    yield translator.decode("", final=True)
