"""`kotok.pack`."""

import os

from kotok._util.arguments import check_flag, check_whole_number, thread_count
from kotok.corpus import Reader, Source
from kotok.packing.checks import fingerprint
from kotok.packing.manifest import Settings
from kotok.packing.run import pack_corpus
from kotok.packing.shards import Shards, checked_folder
from kotok.tokenizer import Tokenizer, codec_of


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
    progress: bool = True,
) -> Shards:
    """Encode a corpus into a folder of shards. Each text that is not blank is one document.

    The same call goes on where a stopped one was, and gives the same bytes.

    Args:
        corpus: A path, a list of `Path`s, an iterable of texts, or one or more `kotok.Corpus`.
        tokenizer: Any that `kotok.load` or `kotok.train` returns.
        folder: A new or empty one, or that of an earlier call.
        bos: A special token to put before each document.
        eos: One to put after it.
        shard_tokens: A shard ends with the document that brings it to this size.
        column: The text column of a table, or the path to the text field of JSON.
        encoding: Of the files. By default UTF-8, UTF-16, UTF-32 and CP949 are told apart.
        threads: None means all cores.
        progress: Whether to show progress when standard error is a terminal.
    """
    sha256, path = fingerprint(tokenizer), checked_folder(folder)
    check_whole_number("shard_tokens", shard_tokens, 1, 10**15)
    check_flag("progress", progress)
    codec = codec_of(tokenizer)
    settings = Settings(
        tokenizer=codec.name,
        tokenizer_sha256=sha256,
        vocab_size=tokenizer.vocab_size,
        dtype="uint16" if tokenizer.vocab_size <= 1 << 16 else "uint32",
        bos_id=codec.vocabulary.special_id(bos),
        eos_id=codec.vocabulary.special_id(eos),
        shard_tokens=shard_tokens,
    )
    reader = Reader(corpus, column, encoding)
    pack_corpus(reader, tokenizer, path, settings, thread_count(threads), progress)
    return Shards(path, verify=False)
