import argparse

from kotok._util.progress import telling
from kotok.cli.console import note
from kotok.cli.corpus_options import add_corpus_arguments, corpus_from
from kotok.cli.options import add_reading_options, add_threads_option, add_tokenizer_arguments
from kotok.corpus.joining import JOINS
from kotok.loading import load

SUMMARY = "encode a corpus into shards of ids for training; a stopped run goes on"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_corpus_arguments(parser)
    add_tokenizer_arguments(parser)
    add_reading_options(parser)
    parser.add_argument("-o", "--output", required=True, metavar="DIR", help="the folder to write")
    parser.add_argument("--bos", metavar="TOKEN", help="a special token before each document")
    parser.add_argument("--eos", metavar="TOKEN", help="one after it, such as '[EOS]'")
    parser.add_argument(
        "--join",
        choices=JOINS,
        help="a document is the lines between blank ones, or a file (default: a line or a field)",
    )
    parser.add_argument(
        "--shard-tokens", type=int, default=100_000_000, metavar="N", help="default: 100000000"
    )
    add_threads_option(parser)


def run(arguments: argparse.Namespace) -> None:
    from kotok.packing.pack import pack  # NumPy would slow `kotok --help`

    corpus = corpus_from(arguments, arguments.join)
    tokenizer = load(arguments.tokenizer, pattern=arguments.pattern)
    options = {name: getattr(arguments, name) for name in ("bos", "eos", "shard_tokens", "threads")}
    with telling(note):
        shards = pack(corpus, tokenizer, arguments.output, progress=not arguments.quiet, **options)
    if not arguments.quiet:
        note(f"Documents: {len(shards):,}; ids: {shards.tokens:,}; in {arguments.output}")
