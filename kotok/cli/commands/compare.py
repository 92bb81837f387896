"""`kotok compare`: runs a comparison, and prints and saves its report."""

import argparse
import dataclasses
import functools
from pathlib import Path
from typing import Any

from kotok._util.arguments import check_number, check_whole_number
from kotok._util.overwriting import check_standard_output
from kotok._util.texts import check_text
from kotok.cli.console import note, write_lines
from kotok.cli.corpus_options import add_reading_options
from kotok.cli.options import add_flag, add_option, add_threads_option, values_of
from kotok.compare.options import SIZES, STRATEGIES, CompareOptions
from kotok.errors import KotokError

SUMMARY = "train and measure tokenizers on your text, and say which to use"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("texts")
    _add_list(group, "--train", "PATH", "files or folders to train on")
    help = "files or folders to measure on; each file is a domain (default: a tenth of --train)"
    _add_list(group, "--test", "PATH", help)
    _add_number(group, "--test-lines", "measure on a sample of at most N lines of each domain")
    _add_list(group, "--gold", "FILE", "gold morphemes, in KLUE-DP, CoNLL-U or three columns")
    _add_list(group, "--entities", "FILE", "named entities, in the format of KLUE-NER")
    help = "translations: a table with the columns ko and en, or one file for each language"
    _add_list(group, "--parallel", "FILE", help)

    group = parser.add_argument_group("tokenizers")
    help = f"the strategies to train, or kiwi-bpe-trainer (default: {' '.join(STRATEGIES)})"
    _add_list(group, "-s --strategies", "NAME", help)
    _add_list(group, "--sizes", "SIZE", f"vocabulary sizes to train (default: {' '.join(SIZES)})")
    help = (
        "existing tokenizers to measure: names from `kotok list`, files, or Hugging Face names "
        "(default with --test and no --train: the shipped tokenizers)"
    )
    _add_list(group, "-t --tokenizers", "NAME_OR_FILE", help)
    help = "the pre-tokenizer pattern of the tiktoken files in -t that are not OpenAI's"
    add_option(group, "--pattern", "REGEX", help)
    add_flag(group, "--paper", "train the tokenizers of Park et al. 2020")
    help = "the tokenizer that the others are compared with (default: eojeol+bpe, nearest to 32k)"
    add_option(group, "--baseline", "NAME", help)

    group = parser.add_argument_group("your model")
    _add_number(group, "--context", "the most tokens that your model accepts")
    _add_number(group, "--width", "the width of your model's embeddings")
    _add_number(group, "--price", "the price of a million tokens")

    group = parser.add_argument_group("probes (small models trained with each tokenizer)")
    help = "classification tasks: NAME-train.tsv with NAME-test.tsv beside it, or a folder of them"
    _add_list(group, "--tasks", "PATH", help)
    add_flag(group, "--ngram", "score each tokenizer by the bits that a 5-gram model needs")
    add_flag(group, "--lm", "train a small language model with each tokenizer")
    _add_number(group, "--lm-tflops", "the compute for each language model, in TFLOPs")
    _add_number(group, "--seeds", "run each probe with this many random seeds")

    group = parser.add_argument_group("output")
    help = "write the full report to this folder; a stopped run resumes from it"
    add_option(group, "-o --out", "DIR", help, type=Path)
    _add_list(group, "--show", "TEXT", "sentences that the report shows token by token")
    add_threads_option(parser)
    add_reading_options(parser)


def _add_list(group: Any, flags: str, metavar: str, help: str) -> None:
    item_type = Path if metavar in ("PATH", "FILE") else str
    add_option(group, flags, metavar, help, nargs="+", action="extend", type=item_type)


def _add_number(group: Any, flag: str, help: str) -> None:
    default = getattr(CompareOptions, flag.removeprefix("--").replace("-", "_"))
    add_option(group, flag, "N", f"{help} (default: {default})", type=type(default))


def run(arguments: argparse.Namespace) -> None:
    # NumPy would slow `kotok --help`.
    from kotok.compare.outputs import comparison_inputs
    from kotok.compare.report.files import write_report
    from kotok.compare.report.text import terminal_lines
    from kotok.compare.run import compare

    options = _checked_options(arguments)
    check_standard_output(comparison_inputs(options))
    log = functools.partial(note, quiet=options.quiet)
    try:
        results = compare(options, log)
    except KeyboardInterrupt:
        if options.out:
            log("Stopped. Run the same command again to resume.")
        raise
    try:
        page = write_report(results, options.out) if options.out else None
    finally:
        write_lines(terminal_lines(results))
    log(f"The full report is {page}" if page else "For all measures and plots, add --out DIR.")
    if failed := [result.name for result in results.tokenizers if result.errors]:
        raise KotokError(
            f"{len(failed)} of {len(results.tokenizers)} tokenizers failed ({', '.join(failed)}); "
            "the results give the reasons"
        )


def _checked_options(arguments: argparse.Namespace) -> CompareOptions:
    values = values_of(arguments, *(field.name for field in dataclasses.fields(CompareOptions)))
    options = CompareOptions(**{name: value for name, value in values.items() if value is not None})
    for name in ("test_lines", "context", "width", "seeds"):
        check_whole_number(f"--{name.replace('_', '-')}", getattr(options, name), 1, 10**9)
    check_number("--price", options.price, 0, 10**9)
    check_number("--lm-tflops", options.lm_tflops, 0.001, 10**6)
    for sentence in options.show:
        check_text(sentence, "a sentence of --show")
    return options
