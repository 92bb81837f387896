"""Reads files with a line for each word or character, and a blank line after each sentence."""

import unicodedata
from collections.abc import Callable, Iterator
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from kotok.corpus.lines import read_lines


class AnnotatedLine(NamedTuple):
    """The tab-separated fields of one line, and its file and number for error messages."""

    fields: list[str]
    where: str


def read_sentences(
    path: Path, encoding: str | None, is_comment: Callable[[str], bool]
) -> Iterator[list[AnnotatedLine]]:
    """Yield the lines of each sentence, in NFC and with no white space around a field."""
    sentence: list[AnnotatedLine] = []
    lines = chain.from_iterable(read_lines(path, encoding))
    for number, line in enumerate(chain(lines, [""]), 1):
        if not line.strip():
            if sentence:
                yield sentence
            sentence = []
        elif not is_comment(line):
            fields = unicodedata.normalize("NFC", line).rstrip().split("\t")
            if all(len(field) > 1 and field[0] == field[-1] == '"' for field in fields):
                fields = [field[1:-1].replace('""', '"') for field in fields]  # as R writes them
            where = f"{path}, line {number}"
            sentence.append(AnnotatedLine([field.strip() for field in fields], where))
