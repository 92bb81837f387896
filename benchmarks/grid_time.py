"""Times a whole comparison beside sentencepiece, which only trains as many vocabularies."""

import argparse
import sys
import time
from pathlib import Path

from peers import train_sentencepiece

from kotok.cli.console import OneLineParser, note, run_command, write_lines
from kotok.compare.grid import plan_cells
from kotok.compare.options import SIZES, STRATEGIES, CompareOptions
from kotok.compare.run import compare
from kotok.corpus import read_corpus
from kotok.errors import KotokError


def main() -> int:
    parser = OneLineParser(description=__doc__)
    parser.add_argument("--train", required=True, nargs="+", type=Path, metavar="PATH")
    parser.add_argument("--test", required=True, nargs="+", type=Path, metavar="PATH")
    parser.add_argument("--strategies", nargs="+", default=STRATEGIES, metavar="NAME")
    parser.add_argument("--sizes", nargs="+", default=SIZES, metavar="SIZE")
    arguments = parser.parse_args()
    return run_command(parser.prog, lambda: run(arguments))


def run(arguments: argparse.Namespace) -> None:
    settings = CompareOptions(**vars(arguments))
    start = time.perf_counter()
    results = compare(settings, note)
    ours = time.perf_counter() - start
    if any(entry.errors for entry in results.entries):
        raise KotokError("a tokenizer failed, so the time would mean nothing; leave it out")

    cells = plan_cells(settings)
    lines = list(read_corpus(settings.train))
    start = time.perf_counter()
    for cell in cells:
        model_type = "unigram" if cell.family.endswith("unigram") else "bpe"
        note(f"Training sentencepiece's {model_type} at {cell.size:,}")
        train_sentencepiece(lines, cell.size, model_type)
    theirs = time.perf_counter() - start
    write_lines(
        [
            f"kotok, {len(cells)} trainings and all their measures: {ours:.1f} s",
            f"sentencepiece, {len(cells)} trainings: {theirs:.1f} s",
            f"ratio: {ours / theirs:.2f}",
        ]
    )


if __name__ == "__main__":
    sys.exit(main())
