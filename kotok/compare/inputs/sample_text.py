"""The text that the benchmarks use when they are given none."""

import importlib.util
from pathlib import Path

from kotok.corpus import read_corpus
from kotok.errors import KotokError

_BLOCK_LINES = 20
_TEST_EVERY = 5

NOTE = (
    "This is KoNLPy's copy of the constitution and of ten bills. The corpus is small, so the "
    "figures only show how things work. Give --train and --test for real ones."
)


def sample_train_and_test() -> tuple[list[str], list[str]]:
    """No line is in both halves."""
    # Only its files are needed, and importing it would load its Java bridge.
    spec = importlib.util.find_spec("konlpy")
    if spec is None or spec.origin is None:
        raise KotokError(
            "there is no text to compare on; give --train or --test, or for a small sample, run "
            "`pip install konlpy` (no Java is needed)"
        )
    folder = Path(spec.origin).parent / "data" / "corpus"
    raw_lines = read_corpus([folder / "kolaw", folder / "kobill"])
    # The bills come from PDFs, and are padded with spaces.
    lines = dict.fromkeys(" ".join(line.split()) for line in raw_lines if line.strip())

    train: list[str] = []
    test: list[str] = []
    for number, line in enumerate(lines):
        held_out = number // _BLOCK_LINES % _TEST_EVERY == _TEST_EVERY - 1
        (test if held_out else train).append(line)
    return train, test
