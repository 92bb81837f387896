"""The `kotok` command."""

import argparse
import importlib
import sys
from collections.abc import Sequence

from kotok._util.version import __version__
from kotok.cli.console import OneLineParser, run_command

_COMMANDS = (
    *("train", "extend", "terms", "count", "encode", "decode", "pack"),
    *("explain", "export", "compare", "fetch", "list"),
)


def main(argv: Sequence[str] | None = None) -> int:
    argv = sys.argv[1:] if argv is None else argv
    parser = OneLineParser(prog="kotok", description="Morpheme-aware tokenizers for Korean.")
    parser.add_argument("--version", action="version", version=f"kotok {__version__}")
    parser.set_defaults(run=lambda _: parser.print_help())
    commands = parser.add_subparsers(title="commands", metavar="COMMAND")
    # Loading every command would take as long as loading a tokenizer.
    for name in argv[:1] if argv and argv[0] in _COMMANDS else _COMMANDS:
        module = importlib.import_module(f"kotok.cli.commands.{name}")
        command = commands.add_parser(name, help=module.SUMMARY, description=module.SUMMARY)
        module.add_arguments(command)
        command.set_defaults(run=module.run)
    arguments: argparse.Namespace = parser.parse_args(argv)
    return run_command("kotok", lambda: arguments.run(arguments))
