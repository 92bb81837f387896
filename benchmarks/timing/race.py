"""Times contestants in turns, so that a slow moment of the machine hits them all alike."""

import contextlib
import gc
import os
import time
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from peers import Contestant

import kotok
from timing.bench import size_of

# Turns are not so short that they only measure refilling the caches.
_MAX_ROUNDS = 6
_MIN_ROUND_MEGABYTES = 0.2
# A slow contestant gets only the start of each round's text.
_MAX_TURN_SECONDS = 0.3
_CHECKED_MEGABYTES = 0.02


@contextlib.contextmanager
def one_core() -> Iterator[None]:
    """Some libraries have no setting for their threads. New threads and processes inherit this."""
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
    work: Callable[[Any], object], given: object, clock: Callable[[], float] = time.process_time
) -> float:
    """The collector runs as usual, but only on what the work makes."""
    gc.freeze()
    start = clock()
    result = work(given)
    gc.collect(0)  # or a contestant that puts it off would not pay for it
    seconds = clock() - start
    del result
    return seconds


def race(contestants: Sequence[Contestant], texts: list[str]) -> dict[str, float]:
    """Return each contestant's MB/s. The first texts are checked, and the others timed."""
    checked = texts[: max(1, int(len(texts) * min(0.1, _CHECKED_MEGABYTES / size_of(texts))))]
    timed = texts[len(checked) :]
    if not timed:
        raise kotok.KotokError("a test text is too short to time; give it more distinct lines")
    rounds = max(1, min(_MAX_ROUNDS, len(timed), int(size_of(timed) / _MIN_ROUND_MEGABYTES)))
    speeds = {contestant.name: check_output(contestant, checked) for contestant in contestants}
    totals = {name: [0.0, 0.0] for name in speeds}
    for number in range(rounds):
        batch = timed[number::rounds]
        megabytes = size_of(batch)
        first = number * len(contestants) // rounds
        for contestant in (*contestants[first:], *contestants[:first]):
            share = speeds[contestant.name] * _MAX_TURN_SECONDS / megabytes
            part = _copies(batch[: int(share * len(batch)) + 1])
            total = totals[contestant.name]
            total[1] += seconds_for(contestant.encode_batch, part)
            total[0] += size_of(part)
            speeds[contestant.name] = total[0] / max(total[1], 1e-9)
    return speeds


def check_output(contestant: Contestant, texts: list[str]) -> float:
    """Return its MB/s, if its ids spell the texts. Peers differ in spaces and NFC, which pass."""

    def spelling(text: str) -> str:
        return "".join(kotok.normalizers.NFC().normalize(text).replace("▁", " ").split())

    start = time.perf_counter()
    result = contestant.encode_batch(texts)
    seconds = time.perf_counter() - start
    for text, ids in zip(texts, contestant.as_lists(result), strict=True):
        if spelling(contestant.decode(ids)) != spelling(text):
            raise kotok.KotokError(
                f"{contestant.name} loses text in {text[:80]!r}, so its time would mean nothing; "
                "drop that line"
            )
    return size_of(texts) / seconds


def _copies(texts: list[str]) -> list[str]:
    """A str keeps its UTF-8 once a library has asked for it, which would help the next one."""
    return [text.encode().decode() for text in texts]
