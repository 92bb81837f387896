import argparse

from kotok._util.texts import check_text
from kotok.cli.console import write_lines
from kotok.errors import KotokError
from kotok.loading import shipped_tokenizers

SUMMARY = "show what happens to a text, from its bytes and morphemes to its ids"

_DEFAULT = "mecab+bpe-32k"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("text", nargs="+", metavar="TEXT", help="a sentence or two")
    parser.add_argument(
        "-t",
        "--tokenizer",
        action="append",
        metavar="NAME_OR_FILE",
        help=f"or a Hugging Face name; give -t again for each further one (default: {_DEFAULT})",
    )


def run(arguments: argparse.Namespace) -> None:
    from kotok.compare.explanation import explain
    from kotok.loading import load_or_download

    text = " ".join(arguments.text)
    check_text(text)
    if not text:
        raise KotokError("the text is empty; give a sentence in quotes")
    if arguments.text[1:] and (names := set(arguments.text) & shipped_tokenizers().keys()):
        raise KotokError(f"{min(names)} was taken for text; put -t before each tokenizer")
    sources = arguments.tokenizer or [_DEFAULT]
    write_lines(explain(text, {source: load_or_download(source) for source in sources}))
