import argparse
import contextlib
import functools
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING

from kotok._util.arguments import thread_count
from kotok._util.workers import in_order
from kotok.cli.console import note, write_bytes
from kotok.cli.corpus_options import CORPUS_HELP, add_format_options, format_options
from kotok.cli.fields import piece_fields
from kotok.cli.options import (
    add_ray_option,
    add_reading_options,
    add_threads_option,
    add_tokenizer_arguments,
    shows_progress,
)
from kotok.core.token_bytes import token_texts
from kotok.corpus import Corpus, Reader
from kotok.corpus.paths import STANDARD_INPUT
from kotok.loading import load
from kotok.tokenizer import Tokenizer, codec_of

if TYPE_CHECKING:
    from kotok._native import TokenTexts

SUMMARY = "turn each line or row of text into a line of pieces or ids"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "files", nargs="*", type=Path, metavar="FILE", help=f"{CORPUS_HELP} (default)"
    )
    add_tokenizer_arguments(parser)
    parser.add_argument("--ids", action="store_true", help="write ids instead of pieces")
    parser.add_argument("--bos", metavar="TOKEN", help="a special token to start each line with")
    parser.add_argument("--eos", metavar="TOKEN", help="a special token to end each line with")
    add_format_options(parser)
    add_reading_options(parser)
    add_threads_option(parser)
    add_ray_option(parser)


class _Encoder:
    """From texts to output lines. On Ray, each worker gets a copy."""

    def __init__(self, tokenizer: Tokenizer, arguments: argparse.Namespace) -> None:
        self._tokenizer = tokenizer
        self._threads = 1 if arguments.ray else thread_count(arguments.threads)
        self._special_ids = tuple(
            map(codec_of(tokenizer).vocabulary.special_id, (arguments.bos, arguments.eos))
        )
        ids = map(str, range(tokenizer.vocab_size))
        fields = ids if arguments.ids else piece_fields(tokenizer)
        self._fields = [field.encode(errors="replace") for field in fields]

    def __call__(self, texts: list[str]) -> bytes:
        ids, lengths = codec_of(self._tokenizer).encode_flat(
            texts, self._threads, *self._special_ids
        )
        if self._native_fields:
            return self._native_fields.lines(ids, lengths)
        fields = map(self._fields.__getitem__, memoryview(ids).cast("I"))
        counts = memoryview(lengths).cast("q")
        return b"".join([b" ".join(islice(fields, count)) + b"\n" for count in counts])

    @functools.cached_property
    def _native_fields(self) -> "TokenTexts | None":
        """Made where it is used, since it cannot be pickled."""
        return token_texts(self._fields)


def run(arguments: argparse.Namespace) -> None:
    encoder = _Encoder(load(arguments.tokenizer, pattern=arguments.pattern), arguments)
    files, options = arguments.files or [STANDARD_INPUT], format_options(arguments)
    # Looking for a table would keep a line in a pipe from getting its answer.
    is_filter = files == [STANDARD_INPUT] and not (arguments.column or arguments.format)
    if is_filter:
        options["format"] = "text"
    reader = Reader(Corpus(files, **options))
    label = "Encoding" if shows_progress(arguments, files) else None
    batches = (batch.texts for batch in reader.batches(label, keeps_places=True))

    with contextlib.ExitStack() as stack:
        results: Iterator[bytes] = map(encoder, batches)
        if arguments.ray:
            from kotok._util.workers.ray_cluster import ray_workers

            cluster = ray_workers(encoder, arguments.ray, thread_count(arguments.threads))
            submit, cores = stack.enter_context(cluster)
            results = in_order(map(submit, batches), 2 * cores)
        for lines in results:
            write_bytes(lines)
    if not (arguments.quiet or is_filter):
        note(str(reader.tally))
