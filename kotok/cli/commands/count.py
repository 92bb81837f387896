import argparse

from kotok.cli.console import note
from kotok.cli.training_options import add_stage_options, add_training_arguments, call_with
from kotok.training.from_strategy import count

SUMMARY = "analyze a corpus once, or merge saved counts; train reads the result like a corpus"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "-s", "--strategy", required=True, help="[NORMALIZER+]PRE_TOKENIZER, such as mecab"
    )
    add_training_arguments(parser, learns=False)
    add_stage_options(parser)


def run(arguments: argparse.Namespace) -> None:
    call_with(
        arguments, count, "strategy", "pattern", "digits", "dictionary", path=arguments.output
    )
    if not arguments.quiet:
        note(f"Saved the counts to {arguments.output}")
