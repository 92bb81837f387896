"""The `kotok` command."""

import argparse
from collections.abc import Sequence

import kotok
from kotok.cli import (
    compare,
    count,
    decode,
    encode,
    explain,
    export,
    extend,
    fetch,
    pack,
    shipped,
    terms,
    train,
)
from kotok.cli.console import OneLineParser, run_command


def main(argv: Sequence[str] | None = None) -> int:
    parser = OneLineParser(prog="kotok", description="Morpheme-aware tokenizers for Korean.")
    parser.add_argument("--version", action="version", version=f"kotok {kotok.__version__}")
    parser.set_defaults(run=lambda _: parser.print_help())
    commands = parser.add_subparsers(title="commands", metavar="COMMAND")
    for name, module in {
        "train": train,
        "extend": extend,
        "terms": terms,
        "count": count,
        "encode": encode,
        "decode": decode,
        "pack": pack,
        "explain": explain,
        "export": export,
        "compare": compare,
        "fetch": fetch,
        "list": shipped,
    }.items():
        command = commands.add_parser(name, help=module.SUMMARY, description=module.SUMMARY)
        module.add_arguments(command)
        command.set_defaults(run=module.run)
    arguments: argparse.Namespace = parser.parse_args(argv)
    return run_command("kotok", lambda: arguments.run(arguments))
