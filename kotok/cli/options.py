"""Two short ways to add an option to a command, and the options that several commands share."""

import argparse
import sys
from pathlib import Path
from typing import Any

from kotok.corpus.paths import STANDARD_INPUT


def add_flag(group: Any, flags: str, help: str) -> None:
    """Add an option that takes no value. `flags` is like `"--ids"` or `"-q --quiet"`."""
    group.add_argument(*flags.split(), action="store_true", help=help)


def add_option(group: Any, flags: str, metavar: str | None, help: str, **settings: Any) -> None:
    """Add an option that takes a value. Its help ends with its default, if it has one.

    `group` is a parser or one of its groups, and `settings` go to its `add_argument`.
    """
    if default := settings.get("default"):
        shown = " ".join(default) if isinstance(default, tuple) else default
        help += f" (default: {shown})"
    group.add_argument(*flags.split(), metavar=metavar, help=help, **settings)


def add_tokenizer_options(parser: argparse.ArgumentParser) -> None:
    help = "a name from `kotok list`, a file from `kotok train`, or another library's tokenizer"
    add_option(parser, "-t --tokenizer", "NAME_OR_FILE", help, required=True)
    add_pattern_option(parser)


def add_pattern_option(parser: argparse.ArgumentParser) -> None:
    help = "the pre-tokenizer pattern of a tiktoken file; OpenAI's files need none"
    add_option(parser, "--pattern", "REGEX", help)


def add_encoding_option(group: Any) -> None:
    help = "the encoding of the input (default: detect UTF-8, UTF-16, UTF-32 or CP949)"
    add_option(group, "--encoding", "NAME", help)


def add_quiet_flag(parser: argparse.ArgumentParser) -> None:
    add_flag(parser, "-q --quiet", "show no progress and no summary")


def add_threads_option(group: Any) -> None:
    add_option(group, "--threads", "N", "use this many threads (default: all cores)", type=int)


def add_ray_option(group: Any) -> None:
    help = "run on the Ray cluster at this address; `local` starts a cluster on this machine"
    add_option(group, "--ray", "ADDRESS", help)


def values_of(arguments: argparse.Namespace, *names: str) -> dict[str, Any]:
    """Return these options as keyword arguments."""
    return {name: getattr(arguments, name) for name in names}


def shows_progress(arguments: argparse.Namespace, files: list[Path]) -> bool:
    """A progress bar must not mix with results on the same terminal, or with typed input."""
    is_typed = STANDARD_INPUT in files and sys.stdin.isatty()
    return not (arguments.quiet or sys.stdout.isatty() or is_typed)
