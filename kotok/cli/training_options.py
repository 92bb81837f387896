"""The arguments that `train`, `count` and `extend` share."""

import argparse
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

from kotok._util.atomic_write import check_writable
from kotok._util.progress import telling
from kotok.cli.console import note
from kotok.cli.corpus_options import add_corpus_arguments, corpus_from, protect_inputs
from kotok.cli.options import add_ray_option, add_reading_options, add_threads_option

T = TypeVar("T")


def add_training_arguments(parser: argparse.ArgumentParser, *, learns: bool = True) -> None:
    add_corpus_arguments(parser)
    add_reading_options(parser)
    parser.add_argument("-o", "--output", required=True, metavar="FILE", help="the file to write")
    parser.add_argument(
        "--user-words",
        action="append",
        default=[],
        type=Path,
        metavar="FILE",
        help="a word on each line, a glossary, or a MeCab or Kiwi user dictionary; may be repeated",
    )
    if learns:
        parser.add_argument(
            "--split-user-words", action="store_true", help="keep each one unit, but not one token"
        )
    group = parser.add_argument_group("large corpora")
    add_threads_option(group)
    group.add_argument("--memory", metavar="SIZE", help="a cap, such as 800MB or 4GB")
    group.add_argument("--checkpoint", metavar="DIR", help="a killed run goes on from this folder")
    add_ray_option(group)


def add_stage_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--pattern", help="for regex: instead of its GPT-style pattern")
    parser.add_argument("--digits", type=int, metavar="N", help="for regex: 1 or 3 at a time")
    parser.add_argument(
        "--dictionary", metavar="DIR", help="for mecab-stock: a compiled dictionary"
    )


def call_with(
    arguments: argparse.Namespace,
    function: Callable[..., T],
    *names: str,
    writes_folder: bool = False,
    **more: Any,
) -> T:
    """Call `function` with the shared arguments, and those that are named."""
    if not writes_folder:
        check_writable(arguments.output)
    protect_inputs([*arguments.corpus, *arguments.user_words], Path(arguments.output))
    for name in ("user_words", "threads", "memory", "checkpoint", "ray", *names):
        more[name] = getattr(arguments, name)
    with telling(note):
        return function(corpus=corpus_from(arguments), progress=not arguments.quiet, **more)
