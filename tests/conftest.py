import functools
import importlib.util
import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

import kotok

SAMPLE = Path(__file__).parent / "data" / "sample.txt"
ROOT = Path(__file__).resolve().parents[1]
SHARED = ROOT.parent / "shared"

needs_reference = pytest.mark.skipif(
    importlib.util.find_spec("mecab") is None,
    reason="python-mecab-ko is not installed (it has no wheels past Python 3.12)",
)
needs_corpora = pytest.mark.skipif(
    not (SHARED / "corpora").is_dir(), reason="the large corpora are not beside this checkout"
)

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=int(os.environ.get("KOTOK_TEST_EXAMPLES", "200")),
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")


@functools.cache
def trained(strategy):
    """The shipped tokenizer, or a small one from the sample text."""
    if strategy == "mecab+bpe-32k":
        return kotok.load(strategy)
    return kotok.train(SAMPLE, strategy)


@pytest.fixture
def shipped():
    return trained("mecab+bpe-32k")


@pytest.fixture
def small():
    return trained("mecab+bpe-700")


@pytest.fixture
def sample_lines():
    return SAMPLE.read_text(encoding="utf-8").splitlines()


@pytest.fixture
def saved_bytes(tmp_path):
    def save(tokenizer):
        tokenizer.save(tmp_path / "saved.json")
        return (tmp_path / "saved.json").read_bytes()

    return save
