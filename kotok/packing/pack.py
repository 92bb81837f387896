"""`kotok.pack`. The calling thread reads, workers encode, and one more thread writes in order."""

import contextlib
import os
from collections.abc import Iterator
from pathlib import Path

from kotok._util.arguments import check_flag, check_whole_number, checked_path, thread_count
from kotok._util.overwriting import check_outputs
from kotok._util.progress import tell
from kotok._util.workers import check_ray_address
from kotok.corpus import Reader, Source
from kotok.corpus.batches import even_batches
from kotok.errors import KotokError
from kotok.packing.batches import TaggedBatch, hash_batches
from kotok.packing.checks import fingerprint
from kotok.packing.encoding import Workers
from kotok.packing.folder import lock_folder, mismatch_error, read_earlier_work
from kotok.packing.manifest import Input, Settings, check_files, dtype_for
from kotok.packing.shards import Shards
from kotok.packing.writer import write_shards
from kotok.tokenizer import Tokenizer, codec_of

# Part of the format: a weight repeats one batch at a time, and the input is hashed by batches.
_BATCH_CHARS = 200_000
_OTHER_TEXT = "from other text, or with other reading options"


def pack(
    corpus: Source,
    tokenizer: Tokenizer,
    folder: str | os.PathLike[str],
    *,
    bos: str | None = None,
    eos: str | None = None,
    shard_tokens: int = 100_000_000,
    column: str | int | None = None,
    encoding: str | None = None,
    threads: int | None = None,
    ray: str | None = None,
    progress: bool = True,
) -> Shards:
    """Encode a corpus into a folder of shards, to train a language model on.

    Each text that is not blank becomes one document. If a run stops, repeat the same call. It
    resumes the work, and writes the same bytes as a run that never stopped.

    Args:
        corpus: A path, a list of `Path`s, an iterable of texts, or one or more `kotok.Corpus`.
        tokenizer: Any tokenizer from `kotok.load` or `kotok.train`.
        folder: A new or empty folder, or the folder of an earlier call.
        bos: A special token to put before each document.
        eos: A special token to put after each document. Without `bos` or `eos`, a model cannot see
            where a document ends.
        shard_tokens: The size of a shard, in ids. The document that reaches this size is the
            shard's last, so no document is split.
        column: The text column of a table, or the path to the text field of JSON.
        encoding: The encoding of the files. By default kotok detects UTF-8, UTF-16, UTF-32 and
            CP949.
        threads: How many threads or processes encode. None means all cores.
        ray: `"local"` or the address of a Ray cluster, to encode there. This process still reads
            the corpus and writes the shards, and their bytes are the same.
        progress: Whether to show progress when standard error is a terminal.

    Returns:
        The finished folder, opened as `kotok.Shards`.

    Raises:
        KotokError: If the corpus is empty or cannot be read, or if writing fails. Also if the
            folder holds other files, was packed from other text or with other settings, or is in
            use by another run, or if Ray cannot be used.

    Example:
        >>> tok = kotok.load("mecab+bpe-32k")
        >>> shards = kotok.pack(["비가 온다", "눈이 온다"], tok, "packed", eos="[EOS]")
        >>> shards
        <kotok.Shards packed: 2 documents, 8 ids>
        >>> tok.decode(shards[1])
        '눈이 온다'
    """
    sha256, path = fingerprint(tokenizer), checked_path("the folder", folder)
    shard_tokens = check_whole_number("shard_tokens", shard_tokens, 1, 10**15)
    check_flag("progress", progress)
    check_ray_address(ray)
    codec = codec_of(tokenizer)
    settings = Settings(
        tokenizer=codec.name,
        tokenizer_sha256=sha256,
        vocab_size=tokenizer.vocab_size,
        dtype=dtype_for(tokenizer.vocab_size),
        bos_id=codec.vocabulary.special_id(bos),
        eos_id=codec.vocabulary.special_id(eos),
        shard_tokens=shard_tokens,
    )
    reader = Reader(corpus, column, encoding)
    workers = Workers(tokenizer, settings, thread_count(threads), ray)
    _pack_corpus(reader, workers, path, settings, progress)
    return Shards(path, verify=False)


def _pack_corpus(
    reader: Reader, workers: Workers, folder: Path, settings: Settings, progress: bool
) -> None:
    check_outputs([folder, *folder.glob("shard-*"), *folder.glob("*.json")], [reader.input])
    label = "Packing" if progress else None
    with lock_folder(folder), contextlib.closing(reader.batches(label)) as uneven_batches:
        manifest, is_finished = read_earlier_work(folder, settings)
        batches = hash_batches(even_batches(uneven_batches, _BATCH_CHARS))
        new_batches = _skip_packed(batches, manifest.input, folder, progress and not is_finished)
        if is_finished:
            if next(new_batches, None):
                raise mismatch_error(folder, _OTHER_TEXT)
            check_files(manifest, folder, checksums=True)
            tell(f"{folder} already holds this corpus", progress)
            return
        with workers.encode(new_batches) as encoded:
            write_shards(encoded, folder, manifest)
    tell(str(reader.tally), progress)


def _skip_packed(
    batches: Iterator[TaggedBatch], packed: Input, folder: Path, progress: bool
) -> Iterator[TaggedBatch]:
    """Yield the batches after the `packed` texts, and check that those texts are the same."""
    if packed.texts:
        if next((read for (_, read), _ in batches if read.texts >= packed.texts), None) != packed:
            raise mismatch_error(folder, _OTHER_TEXT)
        tell(f"Resuming after {packed.texts:,} texts", progress)
    elif first_batch := next(batches, None):
        yield first_batch
    else:
        raise KotokError(
            "the corpus is empty or only white space; give text with a document on each line "
            "(an iterator can be read only once)"
        )
    yield from batches
