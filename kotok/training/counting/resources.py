"""What a run may use (cores, memory, a checkpoint folder, a cluster), and how it divides memory.

The sizes here were measured, and rounded up. They are constants, and are not measured at run time,
so that the same memory cap always gives the same tokenizer.
"""

import math
import os
import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from kotok._util.arguments import plain_number, thread_count
from kotok._util.workers import check_ray_address
from kotok.errors import KotokError
from kotok.training.counting.unit_counter import UnitCounter

_MB = 10**6
_MEMORY_SIZE = re.compile(r"([0-9]{1,9}(?:\.[0-9]+)?) *([mgt])(i?)b?")

# Python, MeCab's dictionary, and the reader's buffers.
_BASE_BYTES = 230 * _MB
_THREAD_BYTES, _PROCESS_BYTES = 40 * _MB, 200 * _MB
_LIBRARY_BYTES = {"kiwi": 550 * _MB, "spacy": 150 * _MB}
_LIBRARY_BYTES |= dict.fromkeys(("okt", "komoran", "kkma", "hannanum"), 1000 * _MB)
_USER_WORD_BYTES = 600
_MIN_TABLE_BYTES, _TABLE_BYTES_WITHOUT_CAP = 30 * _MB, 2000 * _MB
_LEARNER_BASE_BYTES, _LEARNER_UNIT_BYTES, _LEARNER_CHAR_BYTES = 60 * _MB, 400, 70
_SAMPLE_CHAR_BYTES = 110
# Nearly all phrases are distinct, so a larger table of them would save little writing.
MAX_PHRASE_TABLE_BYTES = 100 * _MB


@dataclass(frozen=True)
class Resources:
    """The checked arguments of `kotok.train` that say how a run may use the machine."""

    threads: int
    memory: int | None = None
    """In bytes, for this process and its workers together."""
    checkpoint: Path | None = None
    ray: str | None = None
    progress: bool = False


def checked_resources(
    threads: int | None,
    memory: int | str | None,
    checkpoint: str | os.PathLike[str] | None,
    ray: str | None,
    progress: bool,
) -> Resources:
    if not isinstance(checkpoint, str | os.PathLike | None):
        raise KotokError(f"checkpoint is {checkpoint!r}; give the path of a folder")
    check_ray_address(ray)
    folder = None if checkpoint is None else Path(checkpoint)
    return Resources(thread_count(threads), _parse_memory(memory), folder, ray, progress)


def divide_memory(resources: Resources, counter: UnitCounter, is_native: bool) -> tuple[int, int]:
    """Return how many workers may count, and how many bytes the table of counts may take."""
    worker_bytes = _THREAD_BYTES if is_native else _PROCESS_BYTES + _counter_bytes(counter)
    if resources.memory is None:
        max_workers = _machine_memory() // 2 // worker_bytes
        return max(1, min(resources.threads, max_workers)), _TABLE_BYTES_WITHOUT_CAP
    free_bytes = _free_bytes(resources.memory, counter)
    workers = max(1, min(resources.threads, free_bytes * 2 // 3 // worker_bytes))
    # A single worker runs in this process.
    free_bytes -= workers * worker_bytes if workers > 1 else _THREAD_BYTES
    # Python keeps much of the memory that the table frees, and sentencepiece's process needs more.
    return workers, max(_MIN_TABLE_BYTES, free_bytes // 2)


def min_count_that_fits(
    counts: Iterable[tuple[str, int]], memory: int, counter: UnitCounter, memory_factor: float
) -> int:
    """Return the lowest count for which all units at least that frequent fit in the learner."""
    bytes_by_count = _learner_bytes_by_count(counts, memory_factor)
    free_bytes = _free_bytes(memory, counter) - _LEARNER_BASE_BYTES
    for count in sorted(bytes_by_count, reverse=True):
        free_bytes -= bytes_by_count[count]
        if free_bytes < 0:
            return count + 1
    return 1


def share_that_fits(
    counts: Iterable[tuple[str, int]], memory: int, counter: UnitCounter, memory_factor: float
) -> float:
    """Return the share of the units that fits in the learner. It is 1 or more if all fit."""
    free_bytes = _free_bytes(memory, counter) - _LEARNER_BASE_BYTES
    return free_bytes / _learner_bytes_by_count(counts, memory_factor).total()


def sample_chars_that_fit(memory: int | None, counter: UnitCounter) -> int | None:
    """Return how many characters of phrases `bpe` can learn merges from, or None with no cap."""
    if memory is None:
        return None
    return (_free_bytes(memory, counter) - _LEARNER_BASE_BYTES) // _SAMPLE_CHAR_BYTES


def _learner_bytes_by_count(
    counts: Iterable[tuple[str, int]], memory_factor: float
) -> Counter[int]:
    bytes_by_count: Counter[int] = Counter()
    for unit, count in counts:
        char_bytes = int(_LEARNER_CHAR_BYTES * memory_factor) * len(unit)
        bytes_by_count[count] += _LEARNER_UNIT_BYTES + char_bytes
    return bytes_by_count


def _parse_memory(memory: int | str | None) -> int | None:
    if memory is None:
        return None
    memory = plain_number(memory)
    size = memory if isinstance(memory, int) else 0
    if isinstance(memory, str) and (match := _MEMORY_SIZE.fullmatch(memory.strip().lower())):
        number, prefix, is_binary = match.groups()
        kilo = 1024 if is_binary else 1000
        size = int(float(number) * kilo ** {"m": 2, "g": 3, "t": 4}[prefix])
    if size < 400 * _MB:
        raise KotokError(f"memory is {memory!r}; give 400MB or more, such as 800MB or 4GB")
    return size


def _machine_memory() -> int:
    import psutil

    return psutil.virtual_memory().total


def _counter_bytes(counter: UnitCounter) -> int:
    return _LIBRARY_BYTES.get(counter.pre_tokenizer.name, 0) + _USER_WORD_BYTES * len(counter.words)


def _free_bytes(memory: int, counter: UnitCounter) -> int:
    used_bytes = _BASE_BYTES + _counter_bytes(counter)
    min_bytes = used_bytes + 170 * _MB
    if memory < min_bytes:
        with_words = f" with {len(counter.words):,} user words" if counter.words else ""
        raise KotokError(
            f"{counter.pre_tokenizer.name}{with_words} needs more memory; "
            f"allow at least {math.ceil(min_bytes / _MB)}MB"
        )
    return memory - used_bytes
