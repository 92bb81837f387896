"""Times a whole comparison, beside sentencepiece just training as many vocabularies."""

import argparse
import sys
import time
from pathlib import Path

from peers import train_sentencepiece

from kotok.cli.console import OneLineParser, note, run_command, write_lines
from kotok.cli.options import add_option
from kotok.compare.grid import plan_cells
from kotok.compare.options import SIZES, STRATEGIES, CompareOptions
from kotok.compare.run import compare
from kotok.corpus import read_corpus
from kotok.errors import KotokError


def main() -> int:
    parser = OneLineParser(description=__doc__)
    add_option(parser, "--train", "PATH", "the training text", required=True, nargs="+", type=Path)
    add_option(parser, "--test", "PATH", "the test text", required=True, nargs="+", type=Path)
    add_option(parser, "--strategies", "NAME", "what to train", nargs="+", default=STRATEGIES)
    add_option(parser, "--sizes", "SIZE", "the vocabulary sizes", nargs="+", default=SIZES)
    arguments = parser.parse_args()
    return run_command(parser.prog, lambda: run(arguments))


def run(arguments: argparse.Namespace) -> None:
    options = CompareOptions(**vars(arguments))
    start = time.perf_counter()
    results = compare(options, note)
    ours = time.perf_counter() - start
    if any(result.errors for result in results.tokenizers):
        raise KotokError("a tokenizer failed, so the time is not valid; leave that tokenizer out")

    cells = plan_cells(options)
    lines = list(read_corpus(options.train))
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
