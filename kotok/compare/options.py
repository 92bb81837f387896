"""The options of a comparison, with their defaults."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

STRATEGIES = ("mecab+bpe", "mecab+unigram", "eojeol+bpe")
SIZES = ("8k", "16k", "32k")


@dataclass(frozen=True)
class CompareOptions:
    """Each field is the option of `kotok compare` with that name."""

    train: Sequence[Path] = ()
    test: Sequence[Path] = ()
    test_lines: int = 20_000
    gold: Sequence[Path] = ()
    entities: Sequence[Path] = ()
    parallel: Sequence[Path] = ()
    column: Sequence[str] = ()
    format: str | None = None
    header: bool | None = None
    delimiter: str | None = None
    quoting: bool | None = None
    encoding: str | None = None
    skip_bad: bool = False

    strategies: Sequence[str] = ()
    sizes: Sequence[str] = ()
    tokenizers: Sequence[str] = ()
    pattern: str | None = None
    paper: bool = False
    baseline: str | None = None

    context: int = 512
    width: int = 768
    price: float = 1.0

    tasks: Sequence[Path] = ()
    ngram: bool = False
    lm: bool = False
    lm_tflops: float = 4.0
    seeds: int = 3

    show: Sequence[str] = ()
    out: Path | None = None
    threads: int | None = None
    quiet: bool = False
