"""Counts what a run read and what it skipped."""

from collections import Counter

from kotok._util.wording import format_count
from kotok.errors import warn

_SHOWN = 3
_MAX_REASONS = 12


class Tally:
    """The counts of one run. Its `str` is the report that users see."""

    def __init__(self) -> None:
        self.files = self.counts_files = self.texts = self.characters = 0
        self.columns: dict[str, None] = {}
        self.skipped: Counter[str] = Counter()
        """How many were skipped, for each reason."""
        self.faults: list[str] = []
        """The causes of the first few faults that were skipped."""
        self._warned: set[str] = set()

    def is_new_topic(self, topic: str) -> bool:
        is_new = topic not in self._warned
        self._warned.add(topic)
        return is_new

    def warn_once(self, topic: str, message: str) -> None:
        if self.is_new_topic(topic):
            warn(message)

    def add_fault(self, kind: str, cause: str) -> None:
        self.skipped[kind] += 1
        if len(self.faults) < _SHOWN:
            self.faults.append(cause)

    def pass_over(self, column: str, count: int) -> None:
        """Count texts in a column or field that is not read."""
        reason = f"in {column!r}"
        if reason not in self.skipped and len(self.skipped) >= _MAX_REASONS:
            reason = "in other columns"
        self.skipped[reason] += count

    def describe_skipped(self) -> str:
        reasons = (f"{count:,} {why}" for why, count in self.skipped.items() if count)
        return ", ".join(reasons) or "nothing"

    def __str__(self) -> str:
        parts = [f"Read {format_count(self.texts, 'text')} ({self.characters:,} characters)"]
        if self.files:
            parts.append(f"from {format_count(self.files, 'file')}")
        if self.columns:
            more = " and others" if len(self.columns) > _SHOWN else ""
            parts.append(f"in {', '.join(map(repr, list(self.columns)[:_SHOWN]))}{more}")
        if self.counts_files:
            counts = f"{format_count(self.counts_files, 'file')} of saved counts"
            parts = [*parts, "and", counts] if self.texts else ["Read", counts]
        return f"{' '.join(parts)}; skipped {self.describe_skipped()}"
