import argparse

from kotok.cli.console import note
from kotok.cli.training_options import add_stage_options, add_training_arguments, call_with
from kotok.stages.layout import DEFAULT_SPECIAL_TOKENS, SPACE_MARKS
from kotok.training.from_strategy import train

SUMMARY = "learn a tokenizer from a corpus"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "-s",
        "--strategy",
        required=True,
        help="[NORMALIZER+]PRE_TOKENIZER[+MODEL]-SIZE, such as mecab+bpe-16k",
    )
    add_training_arguments(parser)
    parser.add_argument(
        "--special-tokens",
        nargs="*",
        default=DEFAULT_SPECIAL_TOKENS,
        metavar="TOKEN",
        help=f"instead of {' '.join(DEFAULT_SPECIAL_TOKENS)}",
    )
    parser.add_argument(
        "--reserved", type=int, default=0, metavar="N", help="spare ids, from [unused0] on"
    )
    parser.add_argument(
        "--spaces",
        choices=SPACE_MARKS,
        default="fold",
        help="fold a space into the next piece (default), or make each a token",
    )
    parser.add_argument(
        "--no-byte-fallback",
        dest="byte_fallback",
        action="store_false",
        help="give [UNK] or <unk> for text that has no piece",
    )
    parser.add_argument("--min-count", type=int, metavar="N", help="learn no rarer piece")
    parser.add_argument(
        "--character-coverage",
        type=float,
        metavar="SHARE",
        help="of the characters that get pieces (default: 0.9995 and everyday Hangul)",
    )
    add_stage_options(parser)


def run(arguments: argparse.Namespace) -> None:
    tokenizer = call_with(
        arguments,
        train,
        *("strategy", "split_user_words", "special_tokens", "reserved", "spaces", "byte_fallback"),
        *("min_count", "character_coverage", "pattern", "digits", "dictionary"),
    )
    tokenizer.save(arguments.output)
    if not arguments.quiet:
        note(f"Saved {tokenizer.vocab_size:,} ids to {arguments.output}")
