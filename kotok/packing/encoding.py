"""Encodes the batches of a corpus in workers, and hashes the texts on the way."""

import contextlib
import functools
import hashlib
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kotok._util.workers import Submit, local
from kotok.corpus.batches import Batch
from kotok.packing.manifest import ID_TYPES, Input, Settings
from kotok.tokenizer import Tokenizer, codec_of

Documents = tuple[NDArray[Any], NDArray[np.int64]]
"""The ids of some documents, end to end, and the number of ids in each document."""
BatchTag = tuple[int, Input]
"""How many times a batch is written, and the count and hash of all texts up to its end."""


def hash_batches(batches: Iterable[Batch]) -> Iterator[tuple[BatchTag, list[str]]]:
    """Yield the tag and the texts of each batch.

    A hash of the texts, unlike a hash of the files, also detects a change in a pipe or an iterable.
    """
    sha256, count = hashlib.sha256(), 0
    for batch in batches:
        sha256.update(b"\xfe%d\xff" % batch.weight + b"\xff".join(map(str.encode, batch.texts)))
        count += len(batch.texts)
        yield (batch.weight, Input(count, sha256.hexdigest())), batch.texts


def start_workers(
    tokenizer: Tokenizer, settings: Settings, count: int, is_long: bool
) -> contextlib.AbstractContextManager[Submit[Documents]]:
    job = functools.partial(encode_documents, tokenizer, settings)
    if codec_of(tokenizer).releases_gil:
        return local.threads(job, count)
    # Only processes make this tokenizer faster. A short corpus is not worth starting them.
    return local.processes(job, count) if is_long and count > 1 else local.threads(job, 1)


def encode_documents(tokenizer: Tokenizer, settings: Settings, texts: list[str]) -> Documents:
    ids, lengths = codec_of(tokenizer).encode_flat(texts, 1, settings.bos_id, settings.eos_id)
    stored_ids = np.frombuffer(ids, np.uint32).astype(ID_TYPES[settings.dtype], copy=False)
    return stored_ids, np.frombuffer(lengths, np.int64)
