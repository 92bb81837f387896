"""Joins lines that are one sentence each, and scores how well kotok and Kiwi find the joins."""

import argparse
import re
import sys
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import accumulate, islice
from pathlib import Path
from statistics import mean

import kotok
from kotok._util.extras import require
from kotok.cli.console import OneLineParser, run_command, write_lines
from kotok.cli.options import add_option
from kotok.corpus import read_corpus
from kotok.text.display import aligned

Splitter = Callable[[str], list[int]]
"""Returns where each sentence of a text ends."""

_SENTENCES_IN_A_TEXT = 10
_WRAP_CHARS = 40
_FINAL_PUNCTUATION = re.compile(r"\s*[.!?…]+(?=[\"'”’」』]*$)")
# A stop that may end a sentence inside a line. The dots of dates, numbers, initials and list
# markers do not match, so lines with those stay in the test.
_INNER_STOP = re.compile(r"[!?…]|\.\.|.[가-힣)\]\"'”’]\s?\.|[A-Za-z]{3}\.\s")
# Such as ②, •, (1), 2. and 가). Quotes and brackets that open a sentence do not match.
_LIST_MARKER = re.compile(
    r"""(?:[①-⒇㉠-㉻❶-❿ㅇㆍ]|[^\w\s"'“‘(\[<「『《〈【]+|\(?(?:\d{1,2}|[가-힣a-z])[.)])(?=\s|[가-힣])"""
)


@dataclass
class Tally:
    """Counts sentence ends. The end of a text is left out, since no splitter can miss it."""

    true: int = 0
    found: int = 0
    both: int = 0
    seconds: float = 0

    @property
    def f1(self) -> float:
        return 2 * self.both / max(1, self.true + self.found)


def main() -> int:
    parser = OneLineParser(description=__doc__)
    parser.add_argument("corpus", nargs="+", type=Path, metavar="PATH", help="one for each domain")
    help = "how many sentences to take from each corpus"
    add_option(parser, "--sentences", "N", help, type=int, default=1000)
    arguments = parser.parse_args()
    return run_command(parser.prog, lambda: run(arguments))


def run(arguments: argparse.Namespace) -> None:
    kiwi = require("kiwipiepy", "this benchmark").Kiwi()
    mecab = kotok.analyzer("mecab")

    def by_kiwi(text: str) -> list[int]:
        return [sentence.end for sentence in kiwi.split_into_sents(text)]

    def by_kotok(text: str) -> list[int]:
        return [end for _, end in mecab.sentence_spans(text)]

    def by_kotok_joining_lines(text: str) -> list[int]:
        return [end for _, end in mecab.sentence_spans(text, join_lines=True)]

    by_kiwi("가")  # the first call finishes loading the model
    columns: dict[str, list[Tally]] = {}
    rows = []
    for path in arguments.corpus:
        sentences = list(islice(single_sentences(read_corpus(path)), arguments.sentences))
        if len(sentences) < 2:
            raise kotok.KotokError(f"{path} has too few lines that end in a stop; leave it out")
        bare = [_FINAL_PUNCTUATION.sub("", sentence) for sentence in sentences]
        tallies = {
            "Punctuation: kotok": score(by_kotok, sentences),
            "Punctuation: Kiwi": score(by_kiwi, sentences),
            "None: kotok": score(by_kotok, bare),
            "None: Kiwi": score(by_kiwi, bare),
            "Wrapped: kotok": score(by_kotok_joining_lines, sentences, wrap=True),
            "Wrapped: Kiwi": score(by_kiwi, sentences, wrap=True),
        }
        for heading, tally in tallies.items():
            columns.setdefault(heading, []).append(tally)
        scores = [f"{tally.f1:.3f}" for tally in tallies.values()]
        rows.append([path.name.partition(".")[0], f"{len(sentences):,}", *scores])
    means = [f"{mean(tally.f1 for tally in column):.3f}" for column in columns.values()]
    seconds = [f"{sum(tally.seconds for tally in column):.1f}" for column in columns.values()]
    header = ["F1", "Sentences", *columns]
    write_lines(aligned([header, *rows, ["Mean", "", *means], ["CPU seconds", "", *seconds]]))


def single_sentences(lines: Iterable[str]) -> Iterable[str]:
    """Yield the lines that end in a stop, and have no other stop that could end a sentence."""
    for line in map(str.strip, lines):
        bare = _FINAL_PUNCTUATION.sub("", line)
        if bare and bare != line and not _INNER_STOP.search(bare):
            yield line


def score(split: Splitter, sentences: list[str], wrap: bool = False) -> Tally:
    tally = Tally()
    for first in range(0, len(sentences), _SENTENCES_IN_A_TEXT):
        group = sentences[first : first + _SENTENCES_IN_A_TEXT]
        text = wrapped(" ".join(group)) if wrap else " ".join(group)
        started = time.process_time()
        ends = split(text)
        tally.seconds += time.process_time() - started
        true = set(accumulate(map(visible_length, group[:-1])))
        moved = ends_after_list_markers(group)
        positions = (visible_length(text[:end]) for end in ends)
        found = {moved.get(end, end) for end in positions} - {0, visible_length(text)}
        tally.true += len(true)
        tally.found += len(found)
        tally.both += len(true & found)
    return tally


def ends_after_list_markers(sentences: list[str]) -> dict[int, int]:
    """Return the start of each sentence that has a list marker, by the position after the marker.

    To put ② with the sentence before it is a convention, so both positions count as the same end.
    """
    moved = {}
    start = 0
    for sentence in sentences:
        if marker := _LIST_MARKER.match(sentence):
            moved[start + len(marker[0])] = start
        start += visible_length(sentence)
    return moved


def wrapped(text: str) -> str:
    """Break lines at a fixed width, inside words too, as Korean PDFs do."""
    starts = range(0, len(text), _WRAP_CHARS)
    return "\n".join(text[start : start + _WRAP_CHARS].strip() for start in starts)


def visible_length(text: str) -> int:
    """Positions are compared without white space, which wrapping changes."""
    return sum(map(len, text.split()))


if __name__ == "__main__":
    sys.exit(main())
