"""`kotok pack`: encodes a corpus into shards of ids."""

import argparse

from kotok._util.overwriting import check_outputs
from kotok.cli.console import note
from kotok.cli.corpus_options import add_corpus_arguments, corpus_from
from kotok.cli.inputs import corpus_input
from kotok.cli.options import (
    add_option,
    add_ray_option,
    add_threads_option,
    add_tokenizer_options,
    values_of,
)
from kotok.corpus.joining import JOINS
from kotok.loading import load

SUMMARY = "encode a corpus into shards of ids for training a model; a stopped run can resume"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_corpus_arguments(parser)
    add_tokenizer_options(parser)
    add_option(parser, "-o --output", "DIR", "the folder to write", required=True)
    add_option(parser, "--bos", "TOKEN", "put this special token before each document")
    add_option(parser, "--eos", "TOKEN", "put this special token after each document")
    help = "make one document of each paragraph or each file (default: of each line or field)"
    add_option(parser, "--join", None, help, choices=JOINS)
    help = "start a new shard after about this many tokens"
    add_option(parser, "--shard-tokens", "N", help, type=int, default=100_000_000)
    add_threads_option(parser)
    add_ray_option(parser)


def run(arguments: argparse.Namespace) -> None:
    from kotok.packing.pack import pack  # NumPy would slow `kotok --help`

    check_outputs([arguments.output], [corpus_input(arguments.corpus)])
    corpus = corpus_from(arguments, arguments.join)
    tokenizer = load(arguments.tokenizer, pattern=arguments.pattern)
    options = values_of(arguments, "bos", "eos", "shard_tokens", "threads", "ray")
    output, quiet = arguments.output, arguments.quiet
    shards = pack(corpus, tokenizer, output, progress=not quiet, **options)
    note(f"Documents: {len(shards):,}; ids: {shards.tokens:,}; in {output}", quiet)
