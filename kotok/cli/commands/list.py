"""`kotok list`: prints the names of the shipped tokenizers."""

import argparse

from kotok.cli.console import write_lines
from kotok.loading import shipped_tokenizers

SUMMARY = "list the tokenizers that come with kotok, one name on each line"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """This command takes no arguments."""


def run(arguments: argparse.Namespace) -> None:
    write_lines(shipped_tokenizers())
