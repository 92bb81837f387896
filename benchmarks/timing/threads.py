"""Times two threads beside one thread, and two processes beside one process."""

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
    lines = bench.mixed_lines(bench.megabytes / 2)
    documents, file = as_documents(lines, _DOCUMENTS), bench.write_text_file(lines)
    rows = [["", "Lines", f"{_DOCUMENTS} documents", "Lines, flat", "Two processes"]]
    rows[0].append("Threads ÷ processes")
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
        medians = list(map(statistics.median, zip(*gains, strict=True)))
        medians.append(medians[0] / medians[-1])
        rows.append([name, *(f"{median:.2f}" for median in medians)])
    yield "Speed of two threads ÷ one", rows


def _gain(work: Callable[[Any], object], one: object, two: object) -> float:
    """Return how many times faster `work(two)` is than `work(one)`."""
    return seconds_for(work, one, time.perf_counter) / seconds_for(work, two, time.perf_counter)
