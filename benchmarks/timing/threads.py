"""Two threads beside one, and beside what the machine gives to two processes."""

import functools
import statistics
import time
from collections.abc import Callable
from typing import Any

from timing.bench import Bench, Report, as_documents
from timing.processes import encode_in, workers
from timing.race import seconds_for

_ROUNDS = 5
_DOCUMENTS = 3


def measure(bench: Bench) -> Report:
    lines = bench.mixed(bench.megabytes / 2)
    documents, file = as_documents(lines, _DOCUMENTS), bench.file_of(lines)
    rows = [["", "lines", f"{_DOCUMENTS} documents", "lines, flat", "two processes"]]
    for name, tokenizer in bench.tokenizers.items():
        with workers(bench.sources[name], file, 2) as both:
            encode_in(both)
            gains = [
                (
                    _gain(functools.partial(tokenizer.encode_batch, lines), 1, 2),
                    _gain(functools.partial(tokenizer.encode_batch, documents), 1, 2),
                    _gain(functools.partial(tokenizer.encode_flat, lines), 1, 2),
                    2 * _gain(encode_in, both[:1], both),
                )
                for _ in range(_ROUNDS)
            ]
        rows.append([name, *(f"{statistics.median(one):.2f}" for one in zip(*gains, strict=True))])
    yield "Speed of two threads ÷ one", rows


def _gain(work: Callable[[Any], object], one: object, two: object) -> float:
    return seconds_for(work, one, time.perf_counter) / seconds_for(work, two, time.perf_counter)
