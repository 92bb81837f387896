"""`kotok explain`: shows each step from a text to its ids."""

import argparse

from kotok._util.overwriting import check_standard_output
from kotok._util.texts import check_text
from kotok.cli.console import write_lines
from kotok.cli.inputs import tokenizer_input
from kotok.cli.options import add_option
from kotok.errors import KotokError
from kotok.foreign.tiktoken_ranks import needs_pattern
from kotok.loading import load, load_or_download, shipped_tokenizers
from kotok.tokenizer import Tokenizer

SUMMARY = "show what happens to a text, from its bytes and morphemes to its ids"

_DEFAULT = "mecab+bpe-32k"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("text", nargs="+", metavar="TEXT", help="the text to explain")
    help = f"a shipped name, a file or a Hugging Face name; may be repeated (default: {_DEFAULT})"
    add_option(parser, "-t --tokenizer", "NAME_OR_FILE", help, action="append")
    help = "the pre-tokenizer pattern of the tiktoken files in -t that are not OpenAI's"
    add_option(parser, "--pattern", "REGEX", help)


def run(arguments: argparse.Namespace) -> None:
    from kotok.compare.explanation import explain

    text = " ".join(arguments.text)
    check_text(text)
    if not text:
        raise KotokError("the text is empty; give a sentence in quotes")
    if len(arguments.text) > 1 and (names := set(arguments.text) & set(shipped_tokenizers())):
        raise KotokError(f"{min(names)} was read as part of the text; put -t before each tokenizer")
    sources = arguments.tokenizer or [_DEFAULT]
    check_standard_output([tokenizer_input(source) for source in sources])
    write_lines(explain(text, {source: _load(source, arguments.pattern) for source in sources}))


def _load(source: str, pattern: str | None) -> Tokenizer:
    if pattern is not None and needs_pattern(source):
        return load(source, pattern=pattern)
    return load_or_download(source)
