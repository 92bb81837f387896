import argparse

from kotok.cli.console import write_lines
from kotok.loading import shipped_tokenizers

SUMMARY = "name the shipped tokenizers, one on each line"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    pass


def run(arguments: argparse.Namespace) -> None:
    write_lines(shipped_tokenizers())
