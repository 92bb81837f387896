"""`kotok encode`: writes a line of pieces or ids for each text."""

import argparse
import contextlib
import functools
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING

from kotok._util.arguments import thread_count
from kotok._util.overwriting import check_standard_output
from kotok._util.workers import run_in_order
from kotok.cli import options
from kotok.cli.console import note, piece_fields, write_bytes
from kotok.cli.corpus_options import CORPUS_HELP, add_reading_options
from kotok.cli.inputs import tokenizer_input
from kotok.cli.options import add_flag, add_option
from kotok.core.token_bytes import token_texts
from kotok.corpus import Corpus, Reader
from kotok.corpus.paths import STANDARD_INPUT
from kotok.corpus.reader import READING_OPTIONS
from kotok.loading import load
from kotok.tokenizer import Tokenizer, codec_of

if TYPE_CHECKING:
    from kotok._native import TokenTexts

SUMMARY = "turn each line or row of text into a line of pieces or ids"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    help = f"{CORPUS_HELP}, which is the default"
    parser.add_argument("files", nargs="*", type=Path, metavar="FILE", help=help)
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
    files = arguments.files or [STANDARD_INPUT]
    reading = options.values_of(arguments, *READING_OPTIONS)
    # Detecting the format reads ahead, so a line in a pipe would wait for its answer.
    names_layout = arguments.column or arguments.format or arguments.delimiter or arguments.header
    is_filter = files == [STANDARD_INPUT] and not names_layout
    if is_filter:
        reading["format"] = "text"
    reader = Reader(Corpus(files, **reading))
    check_standard_output([reader.input, tokenizer_input(arguments.tokenizer)])
    label = "Encoding" if options.shows_progress(arguments, files) else None
    batches = (batch.texts for batch in reader.batches(label, keeps_places=True))

    with contextlib.ExitStack() as stack:
        results: Iterator[bytes] = map(encoder, batches)
        if arguments.ray:
            from kotok._util.workers.ray_cluster import ray_workers

            cluster = ray_workers(encoder, arguments.ray, thread_count(arguments.threads))
            submit, cores = stack.enter_context(cluster)
            results = (lines for _, lines in run_in_order(submit, enumerate(batches), 2 * cores))
        for lines in results:
            write_bytes(lines)
    note(str(reader.tally), quiet=arguments.quiet or is_filter)
