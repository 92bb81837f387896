"""Shares out a memory cap. The sizes are measured ones, rounded up.

They are constants and not readings, so that the same cap always gives the same tokenizer.
"""

import os
from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from kotok.errors import KotokError
from kotok.training.counting.resources import MEGABYTE, Resources

# Python, MeCab's dictionary, and the reader's buffers.
_BASE = 230 * MEGABYTE
_THREAD = 40 * MEGABYTE
_PROCESS = 200 * MEGABYTE
_LIBRARIES = {
    "kiwi": 550 * MEGABYTE,
    "spacy": 150 * MEGABYTE,
    **dict.fromkeys(("okt", "komoran", "kkma", "hannanum"), 1000 * MEGABYTE),
}
_USER_WORD = 600
_TABLE_WITHOUT_CAP = 2000 * MEGABYTE
_MIN_TABLE = 30 * MEGABYTE

_LEARNER_BASE = 60 * MEGABYTE
_LEARNER_UNIT, _LEARNER_CHARACTER = 400, 70


class Shares(NamedTuple):
    workers: int
    table_bytes: int


def counting_shares(resources: Resources, stage: str, words: int, in_processes: bool) -> Shares:
    each = _PROCESS + _loaded(stage, words) if in_processes else _THREAD
    if resources.memory is None:
        fitting = _machine_memory() // 2 // each
        return Shares(max(1, min(resources.threads, fitting)), _TABLE_WITHOUT_CAP)
    room = _room(resources.memory, stage, words)
    workers = max(1, min(resources.threads, room * 2 // 3 // each))
    # A single worker runs in this process.
    room -= workers * each if workers > 1 else _THREAD
    # Python keeps much of what the table frees, and sentencepiece's process needs its own.
    return Shares(workers, max(_MIN_TABLE, room // 2))


def rarest_count_that_fits(
    counts: Iterable[tuple[str, int]], memory: int, stage: str, words: int, growth: int
) -> int:
    """Return how often a unit must occur for a learner to have room for all that do.

    The learner sees `growth` characters for each of a unit's.
    """
    needs: Counter[int] = Counter()
    for unit, count in counts:
        needs[count] += _LEARNER_UNIT + _LEARNER_CHARACTER * growth * len(unit)
    room = _room(memory, stage, words) - _LEARNER_BASE
    for count in sorted(needs, reverse=True):
        room -= needs[count]
        if room < 0:
            return count + 1
    return 1


def _machine_memory() -> int:
    try:
        return os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
    except (AttributeError, ValueError):  # Windows
        return 16_000 * MEGABYTE


def _loaded(stage: str, words: int) -> int:
    return _LIBRARIES.get(stage, 0) + _USER_WORD * words


def _room(memory: int, stage: str, words: int) -> int:
    taken = _BASE + _loaded(stage, words)
    if memory < (least := taken + 170 * MEGABYTE):
        what = f"{stage} with {words:,} user words" if words else stage
        raise KotokError(f"{what} needs more memory; allow at least {-(-least // MEGABYTE)}MB")
    return memory - taken
