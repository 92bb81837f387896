"""Trains each strategy, and prints its vocabulary size, OOV rate and sequence length."""

import argparse
import re
import sys
from pathlib import Path

from sample_corpus import nonblank_lines, sample_train_and_test

import kotok
from kotok.cli.console import OneLineParser, note, run_command, write_table
from kotok.corpus import Corpus
from kotok.evaluation.measures import length_scores
from kotok.strategy import parse_strategy

_STRATEGIES = ("mecab+bpe", "mecab+unigram", "eojeol+bpe", "eojeol+unigram")
_SIZES = ("32k",)
_SAMPLE_SIZES = ("1500", "2k")


def main() -> int:
    parser = OneLineParser(description=__doc__)
    parser.add_argument("--train", nargs="+", type=Path, metavar="PATH", help="files or folders")
    parser.add_argument("--test", nargs="+", type=Path, metavar="PATH", help="files or folders")
    parser.add_argument(
        "--strategies",
        nargs="+",
        default=_STRATEGIES,
        metavar="NAME",
        help=f"with a size, or without for each of --sizes (default: {' '.join(_STRATEGIES)})",
    )
    parser.add_argument(
        "--sizes",
        nargs="+",
        metavar="SIZE",
        help=f"default: {' '.join(_SIZES)}, or {' '.join(_SAMPLE_SIZES)} on the sample corpus",
    )
    arguments = parser.parse_args()
    if bool(arguments.train) != bool(arguments.test):
        parser.error("give both --train and --test, or neither")
    return run_command(parser.prog, lambda: run(arguments))


def run(arguments: argparse.Namespace) -> None:
    sizes = arguments.sizes or (_SIZES if arguments.train else _SAMPLE_SIZES)
    names = [name for strategy in arguments.strategies for name in with_sizes(strategy, sizes)]
    pipelines = {name: kotok.Pipeline(*parse_strategy(name)) for name in names}

    train: Corpus
    if arguments.train:
        train, test = arguments.train, nonblank_lines(arguments.test)
    else:
        train, test = sample_train_and_test()

    rows = [["strategy", "vocabulary", "OOV %", "tokens/line", "tokens/eojeol"]]
    try:
        for name, pipeline in pipelines.items():
            note(f"Training {name}")
            tokenizer = pipeline.train(train)
            scores = length_scores(tokenizer, test)
            figures = (scores.oov_percent, scores.tokens_per_line, scores.tokens_per_eojeol)
            rows.append([name, f"{tokenizer.vocab_size:,}", *(f"{x:.3f}" for x in figures)])
    finally:
        # Rows that took minutes are worth showing even if a later one fails.
        if len(rows) > 1:
            write_table(rows)


def with_sizes(strategy: str, sizes: list[str] | tuple[str, ...]) -> list[str]:
    if re.search(r"-[0-9]+[kK]?$", strategy):
        return [strategy]
    return [f"{strategy}-{size}" for size in sizes]


if __name__ == "__main__":
    sys.exit(main())
