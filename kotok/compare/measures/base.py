"""The interface of a measure.

To add a measure, write a module in this package that defines `MEASURE`, and add the module's name
to `_MODULES` in `__init__.py`. `parity.py` is a short example.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from kotok._util.store import Store
from kotok.compare.inputs.annotations import Annotations
from kotok.compare.inputs.texts import TextRecord, Texts
from kotok.compare.options import CompareOptions
from kotok.compare.scores import Score
from kotok.tokenizer import Tokenizer

Job = Callable[[], list[Score]]
"""One part of measuring a tokenizer. If a job fails, the other jobs still run."""
Work = Callable[..., list[Score]]
"""A function that scores the tokenizer that is its first argument."""


class NotMeasurable(Exception):
    """A measure does not apply to a tokenizer. The message becomes a note in the report."""


@dataclass(frozen=True, eq=False)
class Setup:
    """What all tokenizers of one comparison are trained and measured with."""

    options: CompareOptions
    texts: Texts
    annotations: Annotations
    records: list[TextRecord]
    """A record for each text that was read."""
    store: Store
    threads: int
    log: Callable[[str], None]

    def records_of(self, role: str) -> list[TextRecord]:
        return [record for record in self.records if record.role == role]


class Candidate(NamedTuple):
    """A tokenizer to measure."""

    name: str
    tokenizer: Tokenizer
    sha256: str
    setup: Setup

    def stored_job(self, key: object, work: Work, *arguments: object) -> Job:
        """Return a job that calls `work(tokenizer, *arguments)`, or reuses a stored result.

        `key` is a JSON value. It must hold all that decides the scores, besides the tokenizer.
        """

        def measure() -> list[Score]:
            self.setup.log(f"Measuring {self.name}")
            return work(self.tokenizer, *arguments)

        def job() -> list[Score]:
            return list(map(Score.from_json, self.setup.store.json([self.sha256, key], measure)))

        return job

    def jobs_for_each(self, role: str, work: Work, *rest: object) -> Iterator[Job]:
        """Yield a stored job for each annotated file with this role, such as "gold".

        The job calls `work(tokenizer, name, sentences, *rest)`. `rest` must not change the scores.
        """
        for record in self.setup.records_of(role):
            sentences = getattr(self.setup.annotations, role)[record.name]
            yield self.stored_job([record], work, record.name, sentences, *rest)


class ScoreFormat(NamedTuple):
    """How the report shows one kind of score."""

    heading: str
    decimals: int


class Measure(NamedTuple):
    """What a module in this package defines as its `MEASURE`."""

    formats: Mapping[str, ScoreFormat]
    """By `Score.measure`, which is also the name in results.json and results.csv."""
    jobs: Callable[[Candidate], Iterable[Job]]
    """Returns the jobs that score one tokenizer."""
    table_title: str | None = None
    """The report gets a table with this title for each `{text}` that has scores. It is None for
    the measures that `report/tables.py` lays out itself."""
