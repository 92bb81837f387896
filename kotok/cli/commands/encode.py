"""`kotok encode`: writes a line of pieces or ids for each text."""

import argparse
import contextlib
import functools
from collections.abc import Iterator
from itertools import islice
from typing import TYPE_CHECKING

from kotok._util.arguments import thread_count
from kotok._util.workers import run_in_order
from kotok.cli import options
from kotok.cli.console import piece_fields, write_bytes
from kotok.cli.corpus_options import add_reading_options
from kotok.cli.inputs import tokenizer_input
from kotok.cli.line_by_line import InputTexts, add_files_argument
from kotok.cli.options import add_flag, add_option
from kotok.core.token_bytes import token_texts
from kotok.loading import load
from kotok.tokenizer import Tokenizer, codec_of

if TYPE_CHECKING:
    from kotok._native import TokenTexts

SUMMARY = "turn each line or row of text into a line of pieces or ids"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_files_argument(parser)
    options.add_tokenizer_options(parser)
    add_flag(parser, "--ids", "write ids instead of pieces")
    add_option(parser, "--bos", "TOKEN", "start each line with this special token")
    add_option(parser, "--eos", "TOKEN", "end each line with this special token")
    options.add_threads_option(parser)
    options.add_ray_option(parser)
    add_reading_options(parser)


class _Encoder:
    """Turns a batch of texts into output lines. On Ray, each worker gets a copy."""

    def __init__(self, tokenizer: Tokenizer, arguments: argparse.Namespace) -> None:
        self._tokenizer = tokenizer
        self._threads = 1 if arguments.ray else thread_count(arguments.threads)
        special_id = codec_of(tokenizer).vocabulary.special_id
        self._bos_id, self._eos_id = special_id(arguments.bos), special_id(arguments.eos)
        ids = map(str, range(tokenizer.vocab_size))
        fields = ids if arguments.ids else piece_fields(tokenizer)
        self._fields = [field.encode(errors="replace") for field in fields]

    def __call__(self, texts: list[str]) -> bytes:
        codec = codec_of(self._tokenizer)
        ids, lengths = codec.encode_flat(texts, self._threads, self._bos_id, self._eos_id)
        if self._native_fields:
            return self._native_fields.lines(ids, lengths)
        fields = map(self._fields.__getitem__, memoryview(ids).cast("I"))
        counts = memoryview(lengths).cast("q")
        return b"".join([b" ".join(islice(fields, count)) + b"\n" for count in counts])

    @functools.cached_property
    def _native_fields(self) -> "TokenTexts | None":
        """Each process makes its own on first use, since a native object cannot be pickled."""
        return token_texts(self._fields)


def run(arguments: argparse.Namespace) -> None:
    encoder = _Encoder(load(arguments.tokenizer, pattern=arguments.pattern), arguments)
    texts = InputTexts(arguments, [tokenizer_input(arguments.tokenizer)])
    batches = texts.batches("Encoding")

    with contextlib.ExitStack() as stack:
        results: Iterator[bytes] = map(encoder, batches)
        if arguments.ray:
            from kotok._util.workers.ray_cluster import ray_workers

            cluster = ray_workers(encoder, arguments.ray, thread_count(arguments.threads))
            submit, cores = stack.enter_context(cluster)
            results = (lines for _, lines in run_in_order(submit, enumerate(batches), 2 * cores))
        for lines in results:
            write_bytes(lines)
    texts.print_summary()
