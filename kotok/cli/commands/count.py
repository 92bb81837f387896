"""`kotok count`: saves the unit counts of a corpus."""

import argparse

from kotok.cli.console import note
from kotok.cli.options import add_option
from kotok.cli.training_options import add_stage_options, add_training_arguments, training_values
from kotok.training.from_strategy import count

SUMMARY = "analyze a corpus once, or merge saved counts; `kotok train` reads the result as a corpus"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    help = "how to cut the text into units, as [NORMALIZER+]PRE_TOKENIZER, such as mecab"
    add_option(parser, "-s --strategy", "STRATEGY", help, required=True)
    add_training_arguments(parser, learns=False)
    add_stage_options(parser)


def run(arguments: argparse.Namespace) -> None:
    values = training_values(arguments, "strategy", "pattern", "digits", "dictionary")
    count(path=arguments.output, **values)
    note(f"Saved the counts to {arguments.output}", arguments.quiet)
