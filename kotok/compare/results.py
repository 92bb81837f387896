"""What a comparison found."""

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

_LIBRARIES = (
    *("sentencepiece", "python-mecab-ko-dic", "mecab-python3", "kiwipiepy", "konlpy"),
    *("sacremoses", "nltk", "spacy", "regex", "tokenizers", "transformers", "tiktoken"),
    *("numpy", "scikit-learn", "torch"),
)


class Figure(NamedTuple):
    value: float
    difference: float | None = None
    """From the baseline's value."""
    interval: tuple[float, float] | None = None
    """Of the difference."""
    by_seed: tuple[float, ...] = ()


@dataclass
class TokenizerResult:
    """One tokenizer. It may have both figures and errors."""

    name: str
    family: str
    sha256: str | None = None
    figures: dict[tuple[str, str], Figure] = field(default_factory=dict)
    """By measure and text."""
    shown: list[Encoding] = field(default_factory=list)
    """One for each of the results' sentences."""
    errors: list[str] = field(default_factory=list)

    def value(self, measure: str, text: str = ALL) -> float | None:
        figure = self.figures.get((measure, text))
        return None if figure is None else figure.value


@dataclass
class Results:
    settings: CompareOptions
    sources: list[TextRecord]
    entries: list[TokenizerResult]
    baseline: str | None
    sentences: list[str]
    notes: list[str]
    environment: dict[str, str]

    @property
    def measured(self) -> list[TokenizerResult]:
        return [entry for entry in self.entries if entry.value("tokens_per_line") is not None]

    def texts(self, role: str) -> list[str]:
        return [source.name for source in self.sources if source.role == role]


def figures_against(scores: list[Score], baseline: list[Score]) -> dict[tuple[str, str], Figure]:
    """Add to each score its difference from the baseline's."""
    others = {(score.measure, score.text): score for score in baseline}
    figures = {}
    for score in scores:
        figure = Figure(score.value, by_seed=tuple(score.by_seed))
        other = others.get((score.measure, score.text))
        if other is not None and other is not score:
            figure = figure._replace(
                difference=score.value - other.value, interval=difference_interval(score, other)
            )
        figures[score.measure, score.text] = figure
        if score.measure == "tokens_per_line" and other is not None and other.value:
            ratio = score.value / other.value
            figures["length_ratio", score.text] = (
                Figure(ratio)
                if other is score
                else Figure(ratio, ratio - 1, difference_interval(score, other, relative=True))
            )
    return figures


def environment() -> dict[str, str]:
    found = {
        "kotok": __version__,
        "python": platform.python_version(),
        "machine": f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores",
    }
    for library in _LIBRARIES:
        try:
            found[library] = metadata.version(library)
        except metadata.PackageNotFoundError:
            continue
    return found
