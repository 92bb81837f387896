"""The interface of a measure.

To add a measure, write a module in this package that defines `MEASURE`, and add the module's name
to `_MEASURES` in `__init__.py`. `parity.py` is a short example. Give each score a name that no
other measure uses, and define it in docs/measures.md.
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

# Users' folders hold the results of these measures under keys that do not name the measure.
_STORED_WITHOUT_NAME = ("plain_text", "boundaries", "entities", "parity", "linear_probe")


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
    """A tokenizer, as one measure gets it."""

    name: str
    tokenizer: Tokenizer
    sha256: str
    setup: Setup
    measure_name: str

    def stored_job(self, key: object, work: Work, *arguments: object) -> Job:
        """Return a job that calls `work(tokenizer, *arguments)`, or reuses a stored result.

        `key` is a JSON value. It must hold all that decides the scores, besides the tokenizer.
        """
        full_key = [self.sha256, key]
        if self.measure_name not in _STORED_WITHOUT_NAME:
            full_key.append(self.measure_name)

        def measure() -> list[Score]:
            self.setup.log(f"Measuring {self.name}")
            return work(self.tokenizer, *arguments)

        def job() -> list[Score]:
            return list(map(Score.from_json, self.setup.store.json(full_key, measure)))

        return job

    def jobs_for_each(self, role: str, work: Work, *rest: object) -> Iterator[Job]:
        """Yield a stored job for each annotated file with a role: gold, entities or parallel.

        The job calls `work(tokenizer, name, sentences, *rest)`. `rest` is not part of the key, so
        pass only values such as the number of threads. For the test text, use `stored_job`.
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
