"""Exact counts in bounded memory: what does not fit goes to disk in sorted runs."""

import heapq
import marshal
import tempfile
from collections.abc import Iterable, Iterator
from itertools import groupby, islice
from operator import itemgetter
from typing import IO

from kotok.errors import KotokError, describe

# A str, its place in a dict that is growing, and its place in a sorted list.
_UNIT_BYTES, _CHARACTER_BYTES = 200, 4
# One sort cannot be interrupted, so it has to be short.
_SORT_UNITS = 300_000
_BLOCK_UNITS = 2000
_MAX_RUNS = 64

Item = tuple[str, int]


class CountTable:
    def __init__(self, max_bytes: int) -> None:
        self._max_bytes, self._bytes = max_bytes, 0
        self._counts: dict[str, int] = {}
        self._runs: list[IO[bytes]] = []

    def __bool__(self) -> bool:
        return bool(self._counts or self._runs)

    def add(self, items: Iterable[Item], weight: int) -> None:
        counts = self._counts
        for unit, count in items:
            if unit in counts:
                counts[unit] += count * weight
                continue
            counts[unit] = count * weight
            self._bytes += _UNIT_BYTES + _CHARACTER_BYTES * len(unit)
            if self._bytes > self._max_bytes:
                self._spill()

    def items(self) -> Iterable[Item]:
        """Return each unit once, in any order."""
        return self.sorted_items() if self._runs else self._counts.items()

    def sorted_items(self) -> Iterator[Item]:
        if self._runs and self._counts:
            self._spill()
        return self._merged_runs() if self._runs else self._sorted_counts()

    def take(self, rarest: int) -> dict[str, int]:
        """Return the units that occur at least `rarest` times. The table is spent."""
        counts = self._counts
        if self._runs or rarest > 1:
            counts = {unit: count for unit, count in self.items() if count >= rarest}
        self.close()
        return counts

    def close(self) -> None:
        for run in self._runs:
            run.close()
        self._counts, self._runs = {}, []

    def _sorted_counts(self) -> Iterator[Item]:
        units = iter(self._counts)
        slices = list(iter(lambda: sorted(islice(units, _SORT_UNITS)), []))
        return ((unit, self._counts[unit]) for unit in heapq.merge(*slices))

    def _merged_runs(self) -> Iterator[Item]:
        for unit, group in groupby(heapq.merge(*map(_read, self._runs)), itemgetter(0)):
            yield unit, sum(map(itemgetter(1), group))

    def _spill(self) -> None:
        self._runs.append(_write(self._sorted_counts()))
        self._counts.clear()
        self._bytes = 0
        if len(self._runs) == _MAX_RUNS:
            merged = _write(self._merged_runs())
            for run in self._runs:
                run.close()
            self._runs = [merged]


def _write(items: Iterator[Item]) -> IO[bytes]:
    """The file has no name, so not even `kill -9` leaves it behind."""
    try:
        run = tempfile.TemporaryFile()  # noqa: SIM115
        while block := list(islice(items, _BLOCK_UNITS)):
            data = marshal.dumps(block)
            run.write(len(data).to_bytes(8, "big") + data)
        run.flush()
    except OSError as error:
        raise KotokError(
            f"cannot put counts on disk: {describe(error)}; set TMPDIR to a larger disk"
        ) from None
    return run


def _read(run: IO[bytes]) -> Iterator[Item]:
    run.seek(0)
    while size := int.from_bytes(run.read(8), "big"):
        yield from marshal.loads(run.read(size))
