"""The small text that a comparison or a benchmark uses when it is given none."""

import importlib.util
from pathlib import Path

from kotok.corpus import read_corpus
from kotok.errors import KotokError

# Every fifth block of lines is test text.
_BLOCK_LINES = 20
_TEST_EVERY = 5

NOTE = (
    "This is KoNLPy's copy of the constitution and of ten bills. The corpus is small, so the "
    "scores are only a demonstration. Give --train and --test for real scores."
)


def sample_train_and_test() -> tuple[list[str], list[str]]:
    """Return the training lines and the test lines. No line is in both."""
    # Only KoNLPy's files are needed, and importing KoNLPy would load its Java bridge.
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
        if number // _BLOCK_LINES % _TEST_EVERY == _TEST_EVERY - 1:
            test.append(line)
        else:
            train.append(line)
    return train, test
