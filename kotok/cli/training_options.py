"""The arguments that `train`, `count` and `extend` share."""

import argparse
from pathlib import Path
from typing import Any

from kotok._util.atomic_write import check_writable
from kotok._util.overwriting import check_outputs
from kotok.cli.corpus_options import add_corpus_arguments, corpus_from
from kotok.cli.inputs import check_output_was_named, corpus_input
from kotok.cli.options import add_flag, add_option, add_ray_option, add_threads_option, values_of
from kotok.training.inputs import dictionary_input, user_words_input
from kotok.training.steering import forbid_input

STEERING_OPTIONS = ("min_count", "forbid", "digits")


def add_training_arguments(parser: argparse.ArgumentParser, *, learns: bool = True) -> None:
    add_corpus_arguments(parser)
    add_option(parser, "-o --output", "FILE", "the file to write", required=True)
    help = (
        "your own words, to keep whole: a file with a word on each line, a glossary, or a MeCab or "
        "Kiwi user dictionary; may be repeated"
    )
    add_option(parser, "--user-words", "FILE", help, action="append", default=[], type=Path)
    help = "let a piece join the nouns of a compound, such as 손해+배상+청구+권"
    add_flag(parser, "--compounds", help)
    if learns:
        add_flag(
            parser, "--split-user-words", "let the model split a user word into several tokens"
        )
    group = parser.add_argument_group("large corpora")
    add_threads_option(group)
    add_option(group, "--memory", "SIZE", "use at most this much memory, such as 800MB or 4GB")
    add_option(group, "--checkpoint", "DIR", "save progress here, so that a stopped run can resume")
    add_ray_option(group)


def add_steering_options(group: Any) -> None:
    """Add `STEERING_OPTIONS`, which say what may become a piece."""
    help = "learn only pieces that occur at least N times; a string seen once is never learned"
    add_option(group, "--min-count", "N", help, type=int)
    help = (
        "strings that no piece may hold: a file with one on each line, or a reviewed table from "
        "`kotok vocab`; may be repeated"
    )
    add_option(group, "--forbid", "FILE", help, action="append", default=[], type=Path)
    add_option(group, "--digits", "N", "put at most N digits in a piece", type=int)


def add_stage_options(parser: argparse.ArgumentParser, *, learns: bool = False) -> None:
    group = parser.add_argument_group("options for one pre-tokenizer only")
    add_option(group, "--pattern", "REGEX", "for regex: cut with this pattern, not a GPT-style one")
    if not learns:
        add_option(group, "--digits", "N", "for regex: cut numbers every 1 or 3 digits", type=int)
    add_option(group, "--dictionary", "DIR", "for mecab-stock: use this compiled MeCab dictionary")


def training_values(
    arguments: argparse.Namespace, *names: str, writes_folder: bool = False
) -> dict[str, Any]:
    """Check the output paths. Return the shared options and `names`, as keyword arguments."""
    if not writes_folder:
        check_writable(arguments.output)
    forbid_files = getattr(arguments, "forbid", [])
    inputs = [
        corpus_input(arguments.corpus),
        user_words_input(arguments.user_words),
        forbid_input(forbid_files),
        dictionary_input(getattr(arguments, "dictionary", None)),
    ]
    check_outputs(filter(None, [arguments.output, arguments.checkpoint]), inputs)
    given_files = [*arguments.corpus, *arguments.user_words, *forbid_files]
    check_output_was_named(Path(arguments.output), given_files)
    names = ("user_words", "compounds", *names)
    values = values_of(arguments, "threads", "memory", "checkpoint", "ray", *names)
    return {"corpus": corpus_from(arguments), "progress": not arguments.quiet, **values}
