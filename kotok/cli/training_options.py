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


def add_training_arguments(parser: argparse.ArgumentParser, *, learns: bool = True) -> None:
    add_corpus_arguments(parser)
    add_option(parser, "-o --output", "FILE", "the file to write", required=True)
    help = (
        "your own words, to keep whole: a file with a word on each line, a glossary, or a MeCab or "
        "Kiwi user dictionary; may be repeated"
    )
    add_option(parser, "--user-words", "FILE", help, action="append", default=[], type=Path)
    if learns:
        add_flag(
            parser, "--split-user-words", "let the model split a user word into several tokens"
        )
    group = parser.add_argument_group("large corpora")
    add_threads_option(group)
    add_option(group, "--memory", "SIZE", "use at most this much memory, such as 800MB or 4GB")
    add_option(group, "--checkpoint", "DIR", "save progress here, so that a stopped run can resume")
    add_ray_option(group)


def add_stage_options(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("options for one pre-tokenizer only")
    add_option(group, "--pattern", "REGEX", "for regex: cut with this pattern, not a GPT-style one")
    add_option(group, "--digits", "N", "for regex: cut numbers every 1 or 3 digits", type=int)
    add_option(group, "--dictionary", "DIR", "for mecab-stock: use this compiled MeCab dictionary")


def training_values(
    arguments: argparse.Namespace, *names: str, writes_folder: bool = False
) -> dict[str, Any]:
    """Check the output paths. Return the shared options and `names`, as keyword arguments."""
    if not writes_folder:
        check_writable(arguments.output)
    inputs = [
        corpus_input(arguments.corpus),
        user_words_input(arguments.user_words),
        dictionary_input(getattr(arguments, "dictionary", None)),
    ]
    check_outputs(filter(None, [arguments.output, arguments.checkpoint]), inputs)
    check_output_was_named(Path(arguments.output), [*arguments.corpus, *arguments.user_words])
    values = values_of(arguments, "user_words", "threads", "memory", "checkpoint", "ray", *names)
    return {"corpus": corpus_from(arguments), "progress": not arguments.quiet, **values}
