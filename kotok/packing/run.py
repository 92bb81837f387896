"""Reads in this thread, encodes in workers, and writes in order in one more thread."""

import contextlib
import functools
import hashlib
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import chain, islice
from pathlib import Path

from kotok._util.progress import tell
from kotok._util.workers import Submit, in_order, local
from kotok.corpus import Reader
from kotok.corpus.batches import Batch, even_batches
from kotok.errors import KotokError, describe
from kotok.packing.checks import check_files
from kotok.packing.encoding import Documents, encode_documents
from kotok.packing.folder import claimed, earlier_work, packed_otherwise, refuse_holding
from kotok.packing.manifest import Input, Manifest, Settings
from kotok.packing.writer import ShardWriter
from kotok.tokenizer import Tokenizer, codec_of

# Part of the format: a weight repeats one batch at a time, and the input is hashed by batches.
_BATCH_CHARS = 200_000

Hashed = tuple[Batch, Input]
"""A batch, and all the input up to its end."""
Encoded = tuple[Documents, int, Input]


def pack_corpus(
    reader: Reader,
    tokenizer: Tokenizer,
    folder: Path,
    settings: Settings,
    threads: int,
    progress: bool,
) -> None:
    reader.refuse_within(folder, "the shards")
    refuse_holding(folder, reader.files)
    with claimed(folder), contextlib.closing(reader.batches("Packing" * progress)) as read:
        manifest, is_finished = earlier_work(folder, settings)
        batches = _hashed(even_batches(read, _BATCH_CHARS))
        if manifest.input.texts:
            reached = next((at for _, at in batches if at.texts >= manifest.input.texts), None)
            if reached != manifest.input or (is_finished and next(batches, None)):
                raise packed_otherwise(folder, "from other text, or with other reading options")
        if is_finished:
            check_files(manifest, folder, contents=True)
            tell(f"{folder} already holds this corpus", progress)
            return
        if manifest.input.texts:
            tell(f"Going on after {manifest.input.texts:,} texts", progress)
        head = list(islice(batches, local.MIN_BATCHES_FOR_PROCESSES))
        if not (head or manifest.input.texts):
            raise KotokError(
                "the corpus is empty or only white space; give text with a document on each line "
                "(an iterator can be read only once)"
            )
        is_long = len(head) == local.MIN_BATCHES_FOR_PROCESSES
        with _workers(tokenizer, settings, threads, is_long) as submit:
            started = (_start(submit, *hashed) for hashed in chain(head, batches))
            _write(in_order(started, threads + 2), folder, manifest)
    tell(str(reader.tally), progress)


def _hashed(batches: Iterable[Batch]) -> Iterator[Hashed]:
    """Hashing the texts, and not the files, notices a change in pipes and iterables too."""
    hashed, count = hashlib.sha256(), 0
    for batch in batches:
        hashed.update(b"\xfe%d\xff" % batch.weight + b"\xff".join(map(str.encode, batch.texts)))
        count += len(batch.texts)
        yield batch, Input(count, hashed.hexdigest())


def _workers(
    tokenizer: Tokenizer, settings: Settings, count: int, is_long: bool
) -> contextlib.AbstractContextManager[Submit[Documents]]:
    job = functools.partial(encode_documents, tokenizer, settings)
    if codec_of(tokenizer).releases_gil:
        return local.threads(job, count)
    # The others hold the GIL.
    return local.processes(job, count) if is_long and count > 1 else local.threads(job, 1)


def _start(submit: Submit[Documents], batch: Batch, read: Input) -> Callable[[], Encoded]:
    wait, weight = submit(batch.texts), batch.weight
    return lambda: (wait(), weight, read)


def _write(encoded: Iterable[Encoded], folder: Path, manifest: Manifest) -> None:
    with _writing(folder):
        writer = ShardWriter(folder, manifest)
    with contextlib.closing(writer), ThreadPoolExecutor(1) as thread:
        written: Future[None] = thread.submit(lambda: None)
        for arguments in encoded:
            with _writing(folder):
                written.result()
            written = thread.submit(writer.add, *arguments)
        with _writing(folder):
            written.result()
            writer.finish()


@contextlib.contextmanager
def _writing(folder: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise KotokError(
            f"cannot write in {folder}: {describe(error)}; "
            "free some space and run the same again, which goes on from here"
        ) from None
