"""The `kotok` command."""

import importlib
import sys
from collections.abc import Sequence

from kotok._util.progress import send_messages_to
from kotok._util.version import __version__
from kotok.cli.console import OneLineParser, note, run_command

# Each is the name of a module in commands/. `kotok --help` lists them in this order.
_COMMANDS = (
    "inspect",
    "train",
    "extend",
    "terms",
    "vocab",
    "count",
    "encode",
    "decode",
    "chunk",
    "pack",
    "analyze",
    "explain",
    "export",
    "compare",
    "fetch",
    "list",
)


def main(argv: Sequence[str] | None = None) -> int:
    """Run the command that `argv` names, and return its exit status."""
    argv = sys.argv[1:] if argv is None else argv
    parser = OneLineParser(prog="kotok", description="Morpheme-aware tokenizers for Korean.")
    parser.add_argument("--version", action="version", version=f"kotok {__version__}")
    parser.set_defaults(run=lambda _: parser.print_help())
    commands = parser.add_subparsers(title="commands", metavar="COMMAND")
    # Importing every command would take as long as loading a tokenizer.
    names = argv[:1] if argv and argv[0] in _COMMANDS else _COMMANDS
    for name in names:
        module = importlib.import_module(f"kotok.cli.commands.{name}")
        command = commands.add_parser(name, help=module.SUMMARY, description=module.SUMMARY)
        module.add_arguments(command)
        command.set_defaults(run=module.run)
    arguments = parser.parse_args(argv)
    with send_messages_to(note):
        return run_command("kotok", lambda: arguments.run(arguments))
