import argparse
import os
from pathlib import Path

from kotok.atomic_write import check_writable
from kotok.cli.console import note
from kotok.cli.options import add_reading_options, add_threads_option
from kotok.errors import KotokError
from kotok.pipeline import train
from kotok.vocabulary import DEFAULT_SPECIAL_TOKENS

SUMMARY = "learn a tokenizer from text files"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "corpus",
        nargs="+",
        type=Path,
        metavar="CORPUS",
        help="a text file (also gz, bz2 or xz), a folder of them, or - for standard input",
    )
    parser.add_argument(
        "-s",
        "--strategy",
        required=True,
        help="[NORMALIZER+]PRE_TOKENIZER+MODEL-SIZE, such as mecab+bpe-16k",
    )
    parser.add_argument("-o", "--output", required=True, metavar="FILE", help="the file to write")
    parser.add_argument(
        "--special-tokens",
        nargs="*",
        default=DEFAULT_SPECIAL_TOKENS,
        metavar="TOKEN",
        help=f"instead of {' '.join(DEFAULT_SPECIAL_TOKENS)}",
    )
    add_reading_options(parser)
    add_threads_option(parser)


def run(arguments: argparse.Namespace) -> None:
    check_writable(arguments.output)
    _protect_corpus(arguments.corpus, Path(arguments.output))
    tokenizer = train(
        arguments.corpus,
        arguments.strategy,
        special_tokens=arguments.special_tokens,
        encoding=arguments.encoding,
        threads=arguments.threads,
        progress=not arguments.quiet,
    )
    tokenizer.save(arguments.output)
    if not arguments.quiet:
        note(f"Saved {tokenizer.vocab_size:,} ids to {arguments.output}")


def _protect_corpus(corpus: list[Path], output: Path) -> None:
    if not os.path.isfile(output):
        return
    if any(output.resolve().is_relative_to(path.resolve()) for path in corpus):
        raise KotokError(f"{output} is part of the corpus; give -o a file outside it")
    # `-o *.txt`, with the output's name forgotten, makes the first corpus file the output.
    if output.suffix and any(path.suffix == output.suffix for path in corpus):
        raise KotokError(
            f"{output} exists and is named like the corpus; give -o another file, such as tok.json"
        )
