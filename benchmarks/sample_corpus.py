"""The text that the benchmarks use when they are given none."""

import importlib.util
from pathlib import Path

from kotok import KotokError
from kotok.cli.console import note
from kotok.corpus import read_corpus

_BLOCK_LINES = 20
_TEST_EVERY = 5


def nonblank_lines(paths: list[Path]) -> list[str]:
    lines = [line for line in read_corpus(paths) if line.strip()]
    if not lines:
        raise KotokError(f"there is no text in {', '.join(map(str, paths))}; give other files")
    return lines


def sample_train_and_test() -> tuple[list[str], list[str]]:
    """Split KoNLPy's copy of the constitution and of ten bills. No line is in both halves."""
    # Only its files are needed, and importing it would load its Java bridge.
    spec = importlib.util.find_spec("konlpy")
    if spec is None or spec.origin is None:
        raise KotokError(
            "the default text comes with KoNLPy; run `pip install konlpy` (no Java is needed), "
            "or give --train and --test"
        )
    folder = Path(spec.origin).parent / "data" / "corpus"
    raw_lines = nonblank_lines([folder / "kolaw", folder / "kobill"])
    # The bills come from PDFs, and are padded with spaces.
    lines = dict.fromkeys(" ".join(line.split()) for line in raw_lines)

    train: list[str] = []
    test: list[str] = []
    for number, line in enumerate(lines):
        held_out = number // _BLOCK_LINES % _TEST_EVERY == _TEST_EVERY - 1
        (test if held_out else train).append(line)
    note(
        f"Using KoNLPy's kolaw and kobill: {len(train):,} lines to train and {len(test):,} to "
        f"test, {len(''.join(lines).encode()) / 1000:.0f} kB in all. This corpus is small, so the "
        "figures only show how things work. Give --train and --test for real ones."
    )
    return train, test
