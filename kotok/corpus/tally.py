"""Counts what a run read and what it skipped."""

from collections import Counter

from kotok.errors import KotokError, warn

_SHOWN = 3


class _Skipped(str):
    """The type of `SKIPPED`, so that `is` can distinguish it from other empty strings."""


SKIPPED = _Skipped()
"""An empty text that replaces a bad text, so that output lines still match input lines."""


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

    def warn_once(self, topic: str, message: str) -> None:
        if topic not in self._warned:
            self._warned.add(topic)
            warn(message)

    def __str__(self) -> str:
        parts = [f"Read {_format_count(self.texts, 'text')} ({self.characters:,} characters)"]
        if self.files:
            parts.append(f"from {_format_count(self.files, 'file')}")
        if self.columns:
            more = " and others" if len(self.columns) > _SHOWN else ""
            parts.append(f"in {', '.join(map(repr, list(self.columns)[:_SHOWN]))}{more}")
        if self.counts_files:
            counts = f"{_format_count(self.counts_files, 'file')} of saved counts"
            parts = [*parts, "and", counts] if self.texts else ["Read", counts]
        skipped = ", ".join(f"{count:,} {why}" for why, count in self.skipped.items() if count)
        return f"{' '.join(parts)}; skipped {skipped or 'nothing'}"


class Reading:
    """The options for reading one corpus. It decides whether a fault stops the run."""

    def __init__(
        self, encoding: str | None = None, skip_bad: bool | None = None, tally: Tally | None = None
    ) -> None:
        """`skip_bad` is None where the user has no such option."""
        self.encoding = encoding
        self.tally = tally or Tally()
        self._skip_bad = skip_bad

    def fault(self, kind: str, message: str) -> None:
        """Raise `message`, or with `skip_bad`, count one more skipped item of this `kind`."""
        if self._skip_bad is None:
            raise KotokError(message) from None
        if not self._skip_bad:
            as_lines = "" if kind == "undecodable" else "; --format text reads whole lines"
            hint = f"--skip-bad, or skip_bad= in Python, skips it{as_lines}"
            raise KotokError(f"{message} ({hint})") from None
        self.tally.skipped[kind] += 1
        if len(self.tally.faults) < _SHOWN:
            self.tally.faults.append(message.partition("; ")[0])


def _format_count(number: int, noun: str) -> str:
    return f"1 {noun}" if number == 1 else f"{number:,} {noun}s"
