"""What a comparison found."""

import contextlib
import os
import platform
from dataclasses import dataclass, field
from importlib import metadata
from typing import NamedTuple

from kotok._util.version import __version__
from kotok.compare.inputs.texts import TextRecord
from kotok.compare.options import CompareOptions
from kotok.compare.scores import ALL, Score, difference_interval
from kotok.core.alignment import Encoding

# The libraries whose versions can change a score.
_ANALYZERS = ("python-mecab-ko-dic", "mecab-python3", "kiwipiepy", "konlpy")
_WORD_TOKENIZERS = ("sacremoses", "nltk", "spacy", "regex")
_FOREIGN_TOKENIZERS = ("tokenizers", "transformers", "tiktoken")
_NUMERICS = ("numpy", "scikit-learn", "torch")
_LIBRARIES = ("sentencepiece", *_ANALYZERS, *_WORD_TOKENIZERS, *_FOREIGN_TOKENIZERS, *_NUMERICS)

ScoreKey = tuple[str, str]
"""The name of a measure, and the name of a text."""


class ComparedScore(NamedTuple):
    """A score with its difference from the baseline's score."""

    value: float
    difference: float | None = None
    interval: tuple[float, float] | None = None
    """The 95% interval of the difference."""
    by_seed: tuple[float, ...] = ()


@dataclass
class TokenizerResult:
    """What was found for one tokenizer. It may have both scores and errors."""

    name: str
    family: str
    sha256: str | None = None
    scores: dict[ScoreKey, ComparedScore] = field(default_factory=dict)
    encodings: list[Encoding] = field(default_factory=list)
    """One for each of `Results.sentences`."""
    errors: list[str] = field(default_factory=list)

    def value(self, measure: str, text: str = ALL) -> float | None:
        score = self.scores.get((measure, text))
        return None if score is None else score.value


class Results(NamedTuple):
    """All that the report shows."""

    options: CompareOptions
    records: list[TextRecord]
    tokenizers: list[TokenizerResult]
    baseline: str | None
    sentences: list[str]
    """The sentences that the page shows token by token."""
    notes: list[str]
    environment: dict[str, str]

    @property
    def measured(self) -> list[TokenizerResult]:
        """The tokenizers that encoded the test text without an error."""
        return [result for result in self.tokenizers if result.value("tokens_per_line") is not None]

    def text_names(self, role: str) -> list[str]:
        return [record.name for record in self.records if record.role == role]


def compare_scores(scores: list[Score], baseline: list[Score]) -> dict[ScoreKey, ComparedScore]:
    """Give each score its difference from the baseline's, and add the length ratios."""
    baseline_scores = {(score.measure, score.text): score for score in baseline}
    compared = {}
    for score in scores:
        key = (score.measure, score.text)
        other = baseline_scores.get(key)
        difference, interval = None, None
        if other is not None and other is not score:
            difference, interval = score.value - other.value, difference_interval(score, other)
        compared[key] = ComparedScore(score.value, difference, interval, tuple(score.by_seed))
        if score.measure == "tokens_per_line" and other is not None and other.value:
            ratio = score.value / other.value
            if other is not score:
                difference, interval = ratio - 1, difference_interval(score, other, relative=True)
            compared["length_ratio", score.text] = ComparedScore(ratio, difference, interval)
    return compared


def describe_environment() -> dict[str, str]:
    """Return the machine, and the versions of kotok, Python and each library that is installed."""
    environment = {
        "kotok": __version__,
        "python": platform.python_version(),
        "machine": f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores",
    }
    for library in _LIBRARIES:
        with contextlib.suppress(metadata.PackageNotFoundError):
            environment[library] = metadata.version(library)
    return environment
