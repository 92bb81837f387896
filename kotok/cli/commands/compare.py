import argparse
import dataclasses
from pathlib import Path
from typing import Any

from kotok._util.arguments import check_number, check_whole_number
from kotok._util.texts import check_text
from kotok.cli.console import note, write_lines
from kotok.cli.corpus_options import add_format_options
from kotok.cli.options import add_reading_options, add_threads_option
from kotok.compare.options import SIZES, STRATEGIES, CompareOptions
from kotok.errors import KotokError

SUMMARY = "train and measure tokenizers on your text, and say which to use"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    def add_list(group: Any, *flags: str, metavar: str, help: str) -> None:
        kind = Path if metavar in ("PATH", "FILE") else str
        group.add_argument(
            *flags, nargs="+", action="extend", type=kind, metavar=metavar, help=help
        )

    def add_number(group: Any, flag: str, help: str) -> None:
        default = getattr(CompareOptions, flag[2:].replace("-", "_"))
        group.add_argument(
            flag, type=type(default), metavar="N", help=f"{help} (default: {default})"
        )

    text = parser.add_argument_group("text")
    add_list(text, "--train", metavar="PATH", help="files or folders to learn from")
    add_list(text, "--test", metavar="PATH", help="a domain each (default: held out of --train)")
    add_number(text, "--test-lines", "measure a longer domain on a sample of this many")
    add_list(text, "--gold", metavar="FILE", help="morphemes: three columns, KLUE-DP or CoNLL-U")
    add_list(text, "--entities", metavar="FILE", help="named entities, as in KLUE-NER")
    add_list(text, "--parallel", metavar="FILE", help="a table with ko and en, or a file of each")

    who = parser.add_argument_group("tokenizers")
    add_list(
        who,
        "-s",
        "--strategies",
        metavar="NAME",
        help=f"to train, also kiwi-bpe-trainer (default: {' '.join(STRATEGIES)})",
    )
    add_list(who, "--sizes", metavar="SIZE", help=f"for each strategy (default: {' '.join(SIZES)})")
    add_list(
        who,
        "-t",
        "--tokenizers",
        metavar="NAME_OR_FILE",
        help="shipped names, files, or Hugging Face names (default with --test alone: shipped)",
    )
    who.add_argument("--paper", action="store_true", help="train those of Park et al. 2020")
    who.add_argument("--baseline", metavar="NAME", help="for differences (default: eojeol+bpe)")

    model = parser.add_argument_group("your model")
    add_number(model, "--context", "its limit, in tokens")
    add_number(model, "--width", "of its embeddings")
    add_number(model, "--price", "of a million tokens")

    probes = parser.add_argument_group("probes")
    add_list(
        probes, "--tasks", metavar="PATH", help="NAME-train.tsv beside NAME-test.tsv, or a folder"
    )
    probes.add_argument("--lm", action="store_true", help="train small language models")
    add_number(probes, "--lm-tflops", "compute for each language model")
    add_number(probes, "--seeds", "runs of each probe")

    output = parser.add_argument_group("output")
    output.add_argument(
        "-o",
        "--out",
        type=Path,
        metavar="DIR",
        help="for the report; a stopped run goes on from it",
    )
    add_list(output, "--show", metavar="TEXT", help="sentences for the report to colour")
    add_format_options(parser)
    add_reading_options(parser)
    add_threads_option(parser)


def run(arguments: argparse.Namespace) -> None:
    # NumPy would slow the start of every other command.
    from kotok.compare.report.files import write_report
    from kotok.compare.report.text import terminal_lines
    from kotok.compare.run import compare

    settings = _settings(arguments)
    tell = (lambda message: None) if settings.quiet else note
    try:
        results = compare(settings, tell)
    except KeyboardInterrupt:
        if settings.out:
            tell("Stopped. The same command goes on from here.")
        raise
    try:
        page = settings.out and write_report(results, settings.out)
    finally:
        write_lines(terminal_lines(results))
    tell(f"The full report is {page}" if page else "For all measures and plots, add --out DIR.")
    if failed := [entry.name for entry in results.entries if entry.errors]:
        raise KotokError(
            f"{len(failed)} of {len(results.entries)} tokenizers failed ({', '.join(failed)}); "
            "the results give the reasons"
        )


def _settings(arguments: argparse.Namespace) -> CompareOptions:
    given = {
        field.name: getattr(arguments, field.name) for field in dataclasses.fields(CompareOptions)
    }
    settings = CompareOptions(**{name: value for name, value in given.items() if value is not None})
    for name in ("test_lines", "context", "width", "seeds"):
        check_whole_number(f"--{name.replace('_', '-')}", getattr(settings, name), 1, 10**9)
    check_number("--price", settings.price, 0, 10**9)
    check_number("--lm-tflops", settings.lm_tflops, 0.001, 10**6)
    for sentence in settings.show:
        check_text(sentence, "a sentence of --show")
    return settings
