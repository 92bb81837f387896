"""Options, marks and fixtures that all tests share. Other helpers are in support/."""

import contextlib
import functools
import importlib.util
import os
import shutil
import subprocess
import sys
import textwrap
import warnings
from pathlib import Path
from unittest import mock

import pytest
from hypothesis import HealthCheck, settings

import kotok
import kotok.cli
from kotok.loading import shipped_tokenizers

pytest.register_assert_rewrite("promises")

SAMPLE = Path(__file__).parent / "data" / "sample.txt"
# No piece is learned from a string seen once.
SAMPLE_TWICE = SAMPLE.read_text(encoding="utf-8").splitlines() * 2
ROOT = Path(__file__).resolve().parents[1]
SHARED = ROOT.parent / "shared"

needs_reference = pytest.mark.skipif(
    importlib.util.find_spec("mecab") is None,
    reason="python-mecab-ko is not installed (it has no wheels past Python 3.12)",
)
JAVA_TAGGERS = ("okt", "komoran", "kkma", "hannanum")
_NO_JAVA = not (os.environ.get("JAVA_HOME") or shutil.which("java"))
# One worker runs all of these, so that Java and each tagger start only once.
JAVA_MARKS = [
    pytest.mark.optional,
    pytest.mark.skipif(_NO_JAVA, reason="there is no JDK"),
    pytest.mark.xdist_group("java"),
]
needs_corpora = pytest.mark.skipif(
    not (SHARED / "corpora").is_dir(), reason="the large corpora are not beside this checkout"
)

# For a program that `python` runs. Python would leave its own cache files cut short too.
FULL_DISK = "sys.dont_write_bytecode = True; resource.setrlimit(resource.RLIMIT_FSIZE, ({0}, {0}))"


def pytest_addoption(parser):
    parser.addoption("--all", action="store_true", help="also run the optional and slow tests")


def pytest_configure(config):
    runs_all = config.getoption("--all")
    if not runs_all:
        chosen = f" and ({config.option.markexpr})" if config.option.markexpr else ""
        config.option.markexpr = f"not optional and not slow{chosen}"
    settings.register_profile(
        "seeded",
        derandomize=True,
        database=None,
        deadline=None,
        max_examples=int(os.environ.get("KOTOK_TEST_EXAMPLES", 200 if runs_all else 100)),
        suppress_health_check=[HealthCheck.too_slow],
    )
    settings.load_profile("seeded")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Keep the tests of one file on one worker, so that their fixtures are made only once."""
    for item in items:
        if not item.get_closest_marker("xdist_group"):
            item.add_marker(pytest.mark.xdist_group(item.path.stem))


def needs_java(test):
    for mark in JAVA_MARKS:
        test = mark(test)
    return test


def marks_for(name):
    """Return the marks of a test that runs the pre-tokenizer or the analyzer of this name."""
    if name in JAVA_TAGGERS:
        return JAVA_MARKS
    return [pytest.mark.optional] if name == "spacy" else []


@functools.cache
def trained(strategy, **options):
    """A shipped tokenizer, or a small one from the sample text, twice so that all of it counts."""
    if strategy in shipped_tokenizers() and not options:
        return kotok.load(strategy)
    return kotok.train(SAMPLE_TWICE, strategy, **options)


def train_small(corpus, strategy="eojeol+bpe-1k", **options):
    """Train on a corpus that cannot fill the vocabulary."""
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "the corpus is too small|byte makes each byte a token")
        return kotok.train(corpus, strategy, **options)


def python(program, **options):
    command = [sys.executable, "-X", "utf8", "-c", textwrap.dedent(program)]
    return subprocess.run(command, capture_output=True, encoding="utf-8", timeout=240, **options)


def with_needs(names):
    """Return a parameter for each name of a pre-tokenizer or an analyzer, with its marks."""
    return [pytest.param(name, marks=marks_for(name)) for name in names]


@pytest.fixture
def command(capfd):
    """Run `kotok` in this process, and give its status, output and messages."""

    def run(*arguments):
        capfd.readouterr()
        return kotok.cli.main(list(map(str, arguments))), *capfd.readouterr()

    return run


@pytest.fixture
def write(tmp_path):
    def write_file(name, text, encoding="utf-8"):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text.encode(encoding))
        return path

    return write_file


@pytest.fixture
def shipped():
    return trained("mecab+bpe-32k")


@pytest.fixture(scope="session")
def small():
    return kotok.train(SAMPLE, "mecab+bpe-700")


@pytest.fixture
def sample_lines():
    return SAMPLE.read_text(encoding="utf-8").splitlines()


@pytest.fixture
def saved_bytes(tmp_path):
    def save(tokenizer):
        tokenizer.save(tmp_path / "saved.json")
        return (tmp_path / "saved.json").read_bytes()

    return save


@pytest.fixture
def own_registry():
    """Forget the stages that the test registers, so that other tests do not see them."""
    packages = (kotok.normalizers, kotok.pre_tokenizers, kotok.models, kotok.learners)
    with contextlib.ExitStack() as stack:
        for package in packages:
            stack.enter_context(mock.patch.dict(package.BY_NAME))
        yield


@pytest.fixture(scope="session", autouse=True)
def quick_java_start():
    """Start the taggers faster, with no optimizing compiler and no need to grow the heap."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("JAVA_TOOL_OPTIONS", "-XX:TieredStopAtLevel=1 -Xms1g")
        yield
