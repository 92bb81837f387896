"""Times contestants in turns, so that a busy machine slows them all alike."""

import contextlib
import gc
import math
import os
import time
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from peers import Contestant

import kotok
from timing.bench import megabytes_of

# A very short turn would measure only the refilling of the CPU's caches.
_MAX_ROUNDS = 6
_MIN_ROUND_MEGABYTES = 0.2
# A slow contestant gets only the start of each round's text.
_MAX_TURN_SECONDS = 0.3
_CHECKED_MEGABYTES = 0.02


@contextlib.contextmanager
def one_core() -> Iterator[None]:
    """Limit this process, its threads and its children to one core.

    Some libraries have no setting for their number of threads.
    """
    if not hasattr(os, "sched_setaffinity"):
        yield
        return
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {max(cores)})
    try:
        yield
    finally:
        os.sched_setaffinity(0, cores)


def seconds_for(
    work: Callable[[Any], object], argument: object, clock: Callable[[], float] = time.process_time
) -> float:
    """Time `work(argument)`. The garbage collector runs, but only on what the work makes."""
    gc.freeze()
    start = clock()
    result = work(argument)
    gc.collect(0)  # otherwise a contestant that delays collection would not pay for it
    seconds = clock() - start
    del result
    return seconds


def each(method: Callable[[Any], object]) -> Callable[[Sequence[Any]], object]:
    return lambda items: [method(item) for item in items]


def time_in_turns(*jobs: tuple[Callable[[Any], object], list[Any]]) -> list[float]:
    """In a round each job gets different lines, so no job finds its text in the CPU's cache."""
    seconds = [1e-9] * len(jobs)
    for number in range(_MAX_ROUNDS):
        for index, (work, items) in enumerate(jobs):
            part, size = (number + index) % _MAX_ROUNDS, math.ceil(len(items) / _MAX_ROUNDS)
            seconds[index] += seconds_for(work, items[part * size : (part + 1) * size])
    return seconds


def race(contestants: Sequence[Contestant], texts: list[str]) -> dict[str, float]:
    """Return each contestant's MB/s. The first texts are checked, and the others timed."""
    checked = texts[: max(1, int(len(texts) * min(0.1, _CHECKED_MEGABYTES / megabytes_of(texts))))]
    timed = texts[len(checked) :]
    if not timed:
        raise kotok.KotokError("a test text is too short to time; give it more distinct lines")
    rounds = max(1, min(_MAX_ROUNDS, len(timed), int(megabytes_of(timed) / _MIN_ROUND_MEGABYTES)))
    speeds = {contestant.name: check_output(contestant, checked) for contestant in contestants}
    total_megabytes = dict.fromkeys(speeds, 0.0)
    total_seconds = dict.fromkeys(speeds, 0.0)
    for number in range(rounds):
        batch = timed[number::rounds]
        megabytes = megabytes_of(batch)
        first = number * len(contestants) // rounds
        for contestant in (*contestants[first:], *contestants[:first]):
            name = contestant.name
            share = speeds[name] * _MAX_TURN_SECONDS / megabytes
            part = _copies(batch[: int(share * len(batch)) + 1])
            total_seconds[name] += seconds_for(contestant.encode_batch, part)
            total_megabytes[name] += megabytes_of(part)
            speeds[name] = total_megabytes[name] / max(total_seconds[name], 1e-9)
    return speeds


def check_output(contestant: Contestant, texts: list[str]) -> float:
    """Check that the ids decode to the texts, apart from spaces and NFC. Return the MB/s."""

    def comparable(text: str) -> str:
        return "".join(kotok.normalizers.NFC().normalize(text).replace("▁", " ").split())

    start = time.perf_counter()
    result = contestant.encode_batch(texts)
    seconds = time.perf_counter() - start
    for text, ids in zip(texts, contestant.as_lists(result), strict=True):
        if comparable(contestant.decode(ids)) != comparable(text):
            raise kotok.KotokError(
                f"{contestant.name} loses text in {text[:80]!r}, so its time is not valid; "
                "drop that line"
            )
    return megabytes_of(texts) / seconds


def _copies(texts: list[str]) -> list[str]:
    """A str caches its UTF-8 when a library asks for it, which would help the next library."""
    return [text.encode().decode() for text in texts]
