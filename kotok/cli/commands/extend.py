"""`kotok extend`: adds pieces to an existing tokenizer."""

import argparse
import os
from pathlib import Path

from kotok._util.overwriting import Input, check_outputs
from kotok.cli.console import note
from kotok.cli.inputs import corpus_input, tokenizer_input
from kotok.cli.options import add_flag, add_option, add_pattern_option
from kotok.cli.training_options import (
    STEERING_OPTIONS,
    add_steering_options,
    add_training_arguments,
    training_values,
)
from kotok.errors import KotokError
from kotok.loading import load, load_or_download
from kotok.own_tokenizer import OwnTokenizer
from kotok.strategies.parsing import parse_size
from kotok.training.extension import extend
from kotok.training.inputs import user_words_input
from kotok.training.llm.tokenizer_argument import warn_if_only_tokenizer_json
from kotok.training.steering import forbid_input

SUMMARY = "add pieces for your domain, or add Korean to an LLM's tokenizer; old ids stay valid"

_OPTIONS = ("split_user_words", "phrases", "special_tokens", *STEERING_OPTIONS)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    help = (
        "the tokenizer to extend: a name from `kotok list` or a kotok file; or a Hugging Face "
        "folder, tokenizer.json or Hub name, or a tiktoken file, in which cases -o is a folder"
    )
    parser.add_argument("base", metavar="BASE", help=help)
    add_option(parser, "--add", "N", "how many ids to add, such as 500 or 4k", required=True)
    help = "for an LLM: let new tokens span spaces between Hangul; llama.cpp cannot follow this"
    add_flag(parser, "--phrases", help)
    add_pattern_option(parser)
    add_training_arguments(parser)
    group = parser.add_argument_group("the new ids")
    add_steering_options(group)
    help = "special tokens to add, which get the first new ids and count towards --add"
    add_option(group, "--special-tokens", "TOKEN", help, nargs="*", default=())


def run(arguments: argparse.Namespace) -> None:
    add, output = parse_size(arguments.add.lower()), arguments.output
    check_outputs([output], [_base_input(arguments.base)])
    if arguments.pattern is None:
        base = load_or_download(arguments.base)
    else:
        base = load(arguments.base, pattern=arguments.pattern)
    is_foreign = not isinstance(base, OwnTokenizer)
    if is_foreign:
        from kotok.export.destination import tokenizer_files_in
        from kotok.training.llm.extended import check_folder

        warn_if_only_tokenizer_json(arguments.base)
        check_folder(output)
        _protect_model(Path(output))
        inputs = [corpus_input(arguments.corpus), user_words_input(arguments.user_words)]
        inputs.append(forbid_input(arguments.forbid))
        check_outputs(tokenizer_files_in(Path(output)), inputs)
    values = training_values(arguments, *_OPTIONS, writes_folder=is_foreign)
    tokenizer = extend(base=base, add=add, **values)
    tokenizer.save(output)
    new = tokenizer.vocab_size - base.vocab_size
    note(f"Saved {tokenizer.vocab_size:,} ids to {output}, {new:,} of them new", arguments.quiet)


def _base_input(source: str) -> Input:
    base, path = tokenizer_input(source, "the base, which models may still need"), Path(source)
    folder = path.parent if path.name == "tokenizer.json" else path
    if os.path.isdir(folder):
        base.files.append(folder)
    return base


def _protect_model(folder: Path) -> None:
    if os.path.exists(folder / "config.json") and any(folder.glob("tokenizer*")):
        raise KotokError(f"{folder} holds a model and its tokenizer; give -o another folder")
