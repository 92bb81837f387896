"""What a module in this package defines, as its `MEASURE`."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from kotok._util.store import Store
from kotok.compare.inputs.annotations import Annotations
from kotok.compare.inputs.texts import TextRecord, Texts
from kotok.compare.options import CompareOptions
from kotok.compare.scores import Score
from kotok.tokenizer import Tokenizer

Job = Callable[[], list[Score]]
"""One part of the work. If it fails, the other parts still run."""


class NotMeasurable(Exception):
    """A measure does not apply to a tokenizer. The message becomes a note in the report."""


@dataclass(frozen=True, eq=False)
class Setup:
    """What all tokenizers of one comparison are measured with."""

    options: CompareOptions
    texts: Texts
    annotations: Annotations
    records: list[TextRecord]
    """One for each text that was read."""
    store: Store
    threads: int
    tell: Callable[[str], None]

    def records_of(self, role: str) -> list[TextRecord]:
        return [record for record in self.records if record.role == role]


class Candidate(NamedTuple):
    """One tokenizer of the comparison."""

    name: str
    tokenizer: Tokenizer
    sha256: str
    setup: Setup

    def stored_job(self, key: object, work: Callable[..., list[Score]], *arguments: object) -> Job:
        """Return a job that calls `work(tokenizer, *arguments)`, unless an earlier run did.

        `key` is a JSON value. It must hold all that decides the scores, besides the tokenizer.
        """

        def measure() -> list[Score]:
            self.setup.tell(f"Measuring {self.name}")
            return work(self.tokenizer, *arguments)

        return lambda: list(
            map(Score.from_json, self.setup.store.json([self.sha256, key], measure))
        )


class Column(NamedTuple):
    heading: str
    decimals: int


class Measure(NamedTuple):
    columns: Mapping[str, Column]
    """By the name that its scores have, in the result files too."""
    jobs: Callable[[Candidate], Iterable[Job]]
    table_title: str | None = None
    """The report gets a table with this title for each `{text}` that has scores. It is None for
    the measures that `report/tables.py` lays out itself."""
