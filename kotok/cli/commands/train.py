"""`kotok train`: learns a tokenizer and saves it."""

import argparse

from kotok.cli.console import note
from kotok.cli.options import add_option
from kotok.cli.training_options import (
    STEERING_OPTIONS,
    add_stage_options,
    add_steering_options,
    add_training_arguments,
    training_values,
)
from kotok.stages.layout import DEFAULT_SPECIAL_TOKENS, SPACES_OPTIONS
from kotok.training.from_strategy import train

SUMMARY = "learn a tokenizer from a corpus"

_STAGE_OPTIONS = ("strategy", "pattern", "dictionary")
_LAYOUT_OPTIONS = ("special_tokens", "reserved", "spaces", "byte_fallback")
_LEARNING_OPTIONS = ("split_user_words", "character_coverage", *STEERING_OPTIONS)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    help = "what to train, as [NORMALIZER+]PRE_TOKENIZER[+MODEL]-SIZE, such as mecab+bpe-16k"
    add_option(parser, "-s --strategy", "STRATEGY", help, required=True)
    add_training_arguments(parser)

    group = parser.add_argument_group("vocabulary")
    help = "the special tokens, which get the first ids"
    add_option(group, "--special-tokens", "TOKEN", help, nargs="*", default=DEFAULT_SPECIAL_TOKENS)
    help = "add this many spare special tokens, named [unused0], [unused1] and so on"
    add_option(group, "--reserved", "N", help, type=int, default=0)
    help = "fold joins a space to the next piece; token makes each space a token"
    add_option(group, "--spaces", None, help, choices=SPACES_OPTIONS, default="fold")
    help = "encode text that has no piece as [UNK] or <unk>, instead of as bytes"
    group.add_argument("--no-byte-fallback", dest="byte_fallback", action="store_false", help=help)
    add_steering_options(group)
    help = "the share of the characters that get pieces (default: 0.9995, and everyday Hangul)"
    add_option(group, "--character-coverage", "SHARE", help, type=float)
    add_stage_options(parser, learns=True)


def run(arguments: argparse.Namespace) -> None:
    values = training_values(arguments, *_STAGE_OPTIONS, *_LAYOUT_OPTIONS, *_LEARNING_OPTIONS)
    tokenizer = train(**values)
    tokenizer.save(arguments.output)
    note(f"Saved {tokenizer.vocab_size:,} ids to {arguments.output}", arguments.quiet)
