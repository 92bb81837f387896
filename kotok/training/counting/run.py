"""Reads a corpus, gives its batches to workers, and adds up what they count."""

import contextlib
import hashlib
import json
import sys
from collections.abc import Callable
from itertools import chain, islice

from kotok._util.overwriting import check_outputs
from kotok._util.progress import tell
from kotok._util.store import Store, digest
from kotok._util.workers import Submit, local, run_in_order
from kotok.core import engines
from kotok.corpus import Reader
from kotok.corpus.batches import even_batches
from kotok.corpus.documents import Document
from kotok.errors import KotokError
from kotok.training.counting.counts_file import read_counts
from kotok.training.counting.resources import Resources, divide_memory
from kotok.training.counting.table import CountTable
from kotok.training.counting.unit_counter import UnitCounter

# A batch is about half a second of work.
_NATIVE_BATCH_CHARS = 1_000_000
_PYTHON_BATCH_CHARS = 50_000

Counts = dict[str, int]


def count_corpus(
    reader: Reader, counter: UnitCounter, resources: Resources, max_table_bytes: int = sys.maxsize
) -> CountTable:
    is_native = engines.is_native(counter.engine)
    workers, table_bytes = divide_memory(resources, counter, is_native)
    table = CountTable(min(table_bytes, max_table_bytes))
    if resources.checkpoint:
        check_outputs([resources.checkpoint], [reader.input])
    store, counter_key = Store(resources.checkpoint), digest(counter.description)

    def add_counts_file(document: Document, weight: int) -> None:
        table.add(read_counts(document, counter), weight)

    with contextlib.ExitStack() as stack:
        label = "Analyzing" if resources.progress else None
        source = reader.batches(label, on_counts=add_counts_file)
        stack.callback(source.close)
        batches = even_batches(source, _NATIVE_BATCH_CHARS if is_native else _PYTHON_BATCH_CHARS)
        submit: Submit[Counts]
        if resources.ray:
            from kotok._util.workers.ray_cluster import ray_workers

            submit, cores = stack.enter_context(ray_workers(counter, resources.ray, workers))
            workers = 2 * cores  # keeps the cores busy while batches cross the network
        elif is_native:
            submit = stack.enter_context(local.threads(counter, workers))
        else:
            first_batches = list(islice(batches, local.MIN_BATCHES_FOR_PROCESSES))
            batches = chain(first_batches, batches)
            if workers > 1 and len(first_batches) == local.MIN_BATCHES_FOR_PROCESSES:
                submit = stack.enter_context(local.processes(counter, workers))
            else:
                # Count in this thread, where Ctrl-C stops a slow analyzer at once.
                submit = lambda texts: lambda: counter(texts)  # noqa: E731
                workers = 1
        if resources.checkpoint:
            submit = _with_checkpoint(submit, store, counter_key)
        for weight, counts in run_in_order(submit, batches, workers + 2):
            table.add(counts.items(), weight)

    if not table:
        raise KotokError(
            "the corpus is empty or only white space; give text with a sentence or "
            "paragraph on each line (an iterator can be read only once)"
        )
    tell(str(reader.tally), resources.progress)
    return table


def _with_checkpoint(submit: Submit[Counts], store: Store, counter_key: str) -> Submit[Counts]:
    """Return a `submit` that saves the counts of each batch, and reuses saved counts."""

    def submit_if_new(texts: list[str]) -> Callable[[], Counts]:
        key = [counter_key, hashlib.sha256(b"\xff".join(map(str.encode, texts))).hexdigest()]
        if (data := store.get(key)) is not None:
            return lambda: dict(json.loads(data))
        wait = submit(texts)
        return lambda: dict(store.json(key, wait))

    return submit_if_new
