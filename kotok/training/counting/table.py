"""Keeps exact counts in limited memory. Counts that do not fit go to disk, as sorted runs."""

import heapq
from collections.abc import Iterable, Iterator
from itertools import groupby, islice
from operator import itemgetter

from kotok._util.stored_counts import StoredCounts

# The memory for one unit: its str, its entry in a growing dict, and its entry in a sorted list.
_UNIT_BYTES, _CHARACTER_BYTES = 200, 4
# Ctrl-C cannot interrupt a sort, so each sort has to be short.
_SORT_UNITS = 300_000
_MAX_RUNS = 64

UnitCount = tuple[str, int]


class CountTable:
    """The count of each unit. A run is a temporary file of counts, sorted by unit."""

    def __init__(self, max_bytes: int) -> None:
        self._max_bytes, self._bytes = max_bytes, 0
        self._counts: dict[str, int] = {}
        self._runs: list[StoredCounts] = []

    def __bool__(self) -> bool:
        return bool(self._counts or self._runs)

    def add(self, items: Iterable[UnitCount], weight: int) -> None:
        counts = self._counts
        for unit, count in items:
            if unit in counts:
                counts[unit] += count * weight
                continue
            counts[unit] = count * weight
            self._bytes += _UNIT_BYTES + _CHARACTER_BYTES * len(unit)
            if self._bytes > self._max_bytes:
                self._spill()

    def items(self) -> Iterable[UnitCount]:
        """Return each unit once, in any order."""
        return self.sorted_items() if self._runs else self._counts.items()

    def sorted_items(self) -> Iterator[UnitCount]:
        if self._runs and self._counts:
            self._spill()
        return self._merged_runs() if self._runs else self._sorted_counts()

    def take(self, min_count: int) -> dict[str, int]:
        """Return the units that occur at least `min_count` times. This closes the table."""
        counts = self._counts
        if self._runs or min_count > 1:
            counts = {unit: count for unit, count in self.items() if count >= min_count}
        self.close()
        return counts

    def store(self) -> StoredCounts:
        """Return all units, on disk. This leaves the table empty."""
        counts = StoredCounts(self.items())
        self.close()
        return counts

    def close(self) -> None:
        for run in self._runs:
            run.close()
        self._counts, self._runs, self._bytes = {}, [], 0

    def _sorted_counts(self) -> Iterator[UnitCount]:
        units = iter(self._counts)
        slices = []
        while sorted_units := sorted(islice(units, _SORT_UNITS)):
            slices.append(sorted_units)
        return ((unit, self._counts[unit]) for unit in heapq.merge(*slices))

    def _merged_runs(self) -> Iterator[UnitCount]:
        rows = heapq.merge(*(run.items() for run in self._runs))
        for unit, group in groupby(rows, itemgetter(0)):
            yield unit, sum(map(itemgetter(1), group))

    def _spill(self) -> None:
        self._runs.append(StoredCounts(self._sorted_counts()))
        self._counts.clear()
        self._bytes = 0
        if len(self._runs) == _MAX_RUNS:
            merged = StoredCounts(self._merged_runs())
            for run in self._runs:
                run.close()
            self._runs = [merged]
