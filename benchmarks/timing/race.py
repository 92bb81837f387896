"""Times contestants in turns, so that a busy machine slows them all alike.

An older kotok imports this file too, so it uses only kotok's public names.
"""

import contextlib
import gc
import os
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import kotok

_CHECKED_CHARS = 5000


@dataclass(frozen=True)
class Contestant:
    """A call to time, of kotok or of a peer."""

    name: str
    work: Callable[[Any], Any]
    """Takes a list of texts, or the result of `prepare`. It runs on one thread."""
    decode: Callable[[list[int]], str] | None = None
    """If this is given, the result of `work` must decode to the texts."""
    as_lists: Callable[[Any], list[list[int]]] = list
    """Turns the result of `work` into lists of ids. It is not timed."""
    prepare: Callable[[list[str]], Any] = list
    """Turns the texts into what `work` takes, such as their ids. It is not timed."""
    share: tuple[int, int] = (0, 1)
    """Which part of a round's texts it gets, and of how many. For those that share a cache."""
    time_elsewhere: Callable[[list[str]], float] | None = None
    """For another process: does the work there, and returns the seconds that it took."""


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


def each(method: Callable[[Any], object]) -> Callable[[Sequence[Any]], list[Any]]:
    return lambda items: [method(item) for item in items]


def megabytes_of(texts: Iterable[str]) -> float:
    """Return the size of the texts in UTF-8."""
    return sum(len(text.encode()) for text in texts) / 1e6


def race(
    contestants: Sequence[Contestant],
    texts: list[str],
    rounds: int = 5,
    turn_seconds: float | None = None,
) -> dict[str, float]:
    """Return each contestant's MB/s. No contestant gets a text twice.

    The first texts are checked, and the next ones warm the contestants up. The rest is timed. With
    `turn_seconds`, a slow contestant gets only the start of each round's texts.
    """
    checked = _start_of(texts[: len(texts) // 10 + 1], _CHECKED_CHARS)
    rest = texts[len(checked) :]
    if len(rest) < (rounds + 1) * max(contestant.share[1] for contestant in contestants):
        raise kotok.KotokError("a test text is too short to time; give more, or raise --megabytes")
    runners = [_Runner(contestant, checked, turn_seconds) for contestant in contestants]
    for number in range(rounds + 1):
        round_texts = _part_of(rest, number, rounds + 1)
        first = number * len(runners) // (rounds + 1)
        for runner in (*runners[first:], *runners[:first]):
            runner.take_turn(round_texts, counts=number > 0)
    return {runner.contestant.name: runner.speed() for runner in runners}


class _Runner:
    """One contestant during a race."""

    def __init__(self, contestant: Contestant, checked: list[str], turn_seconds: float | None):
        self.contestant = contestant
        self._turn_seconds = turn_seconds
        self._megabytes = self._seconds = 0.0
        contestant.work(contestant.prepare(["처음 1"]))  # builds what is built on first use
        start = time.process_time()
        result = contestant.work(contestant.prepare(checked))
        self._pace = sum(map(len, checked)) / max(time.process_time() - start, 1e-6)
        """In characters a second, with the time to prepare them."""
        if contestant.decode:
            decoded = map(contestant.decode, contestant.as_lists(result))
            _check_decoded(contestant.name, checked, decoded)

    def take_turn(self, round_texts: list[str], counts: bool) -> None:
        contestant = self.contestant
        texts = _part_of(round_texts, *contestant.share)
        if self._turn_seconds:
            texts = _start_of(texts, self._pace * self._turn_seconds)
        # A str caches its UTF-8 when a library asks for it, which would help the next library.
        texts = [text.encode().decode() for text in texts]
        start = time.process_time()
        argument = contestant.prepare(texts)
        preparing = time.process_time() - start
        if contestant.time_elsewhere:
            seconds = contestant.time_elsewhere(argument)
        else:
            seconds = seconds_for(contestant.work, argument)
        self._pace = sum(map(len, texts)) / max(preparing + seconds, 1e-6)
        if counts:
            self._megabytes += megabytes_of(texts)
            self._seconds += seconds

    def speed(self) -> float:
        return self._megabytes / max(self._seconds, 1e-9)


def _check_decoded(name: str, texts: list[str], decoded: Iterable[str]) -> None:
    """Check that the texts came back, apart from spaces and NFC."""

    def comparable(text: str) -> str:
        return "".join(kotok.normalizers.NFC().normalize(text).replace("▁", " ").split())

    for text, result in zip(texts, decoded, strict=True):
        if comparable(result) != comparable(text):
            raise kotok.KotokError(
                f"{name} loses text in {text[:80]!r}, so its time is not valid; drop that line"
            )


def _part_of(texts: list[str], index: int, count: int) -> list[str]:
    return texts[len(texts) * index // count : len(texts) * (index + 1) // count]


def _start_of(texts: list[str], chars: float) -> list[str]:
    """Return the first texts, up to the one that reaches this many characters."""
    for count, text in enumerate(texts, 1):
        chars -= len(text)
        if chars <= 0:
            return texts[:count]
    return texts
