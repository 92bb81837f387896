"""Encodes the batches of a corpus in workers: threads, processes or a Ray cluster."""

import contextlib
import functools
from collections.abc import Iterator
from itertools import chain, islice
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kotok._util.workers import local, run_in_order
from kotok.packing.batches import BatchTag, TaggedBatch, merge_batches
from kotok.packing.manifest import ID_TYPES, Settings
from kotok.tokenizer import Tokenizer, codec_of

# Ray spends milliseconds of this process on each task. Single batches made it 1.7 times as busy.
_RAY_TASK_BYTES = 2_000_000

Documents = tuple[NDArray[Any], NDArray[np.int64]]
"""The ids of some documents, end to end, and the number of ids in each document."""
Encoded = Iterator[tuple[BatchTag, Documents]]


class Workers:
    """Encodes on Ray if there is an address, and otherwise on this machine."""

    def __init__(
        self, tokenizer: Tokenizer, settings: Settings, threads: int, ray: str | None
    ) -> None:
        self._job = functools.partial(encode_documents, tokenizer, settings)
        self._releases_gil = codec_of(tokenizer).releases_gil
        self._threads, self._ray = threads, ray

    def encode(self, batches: Iterator[TaggedBatch]) -> contextlib.AbstractContextManager[Encoded]:
        """Give the documents of the batches, in order.

        Entering reads the first batches, so a wrong corpus fails before anything is written.
        """
        return self._encode_on_ray(batches, self._ray) if self._ray else self._encode_here(batches)

    @contextlib.contextmanager
    def _encode_on_ray(self, batches: Iterator[TaggedBatch], address: str) -> Iterator[Encoded]:
        from kotok._util.workers.ray_cluster import ray_workers

        # Connect first. A resumed run may read for hours before it has a new batch.
        with ray_workers(self._job, address, self._threads) as (submit, cores):
            first_batch = list(islice(batches, 1))
            tasks = merge_batches(chain(first_batch, batches), _RAY_TASK_BYTES)
            # Two tasks keep a core busy while batches cross the network.
            yield run_in_order(submit, tasks, 2 * cores + 2)

    @contextlib.contextmanager
    def _encode_here(self, batches: Iterator[TaggedBatch]) -> Iterator[Encoded]:
        first_batches = list(islice(batches, local.MIN_BATCHES_FOR_PROCESSES))
        if self._releases_gil:
            workers = local.threads(self._job, self._threads)
        elif self._threads > 1 and len(first_batches) == local.MIN_BATCHES_FOR_PROCESSES:
            workers = local.processes(self._job, self._threads)
        else:  # only processes would be faster, and a short corpus is not worth starting them
            workers = local.threads(self._job, 1)
        with workers as submit:
            yield run_in_order(submit, chain(first_batches, batches), self._threads + 2)


def encode_documents(tokenizer: Tokenizer, settings: Settings, texts: list[str]) -> Documents:
    ids, lengths = codec_of(tokenizer).encode_flat(texts, 1, settings.bos_id, settings.eos_id)
    stored_ids = np.frombuffer(ids, np.uint32).astype(ID_TYPES[settings.dtype], copy=False)
    return stored_ids, np.frombuffer(lengths, np.int64)
