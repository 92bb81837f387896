"""The work that the first release stored is still used when kotok has another version number."""

import shutil
import sys
import zlib
from pathlib import Path

import opening
import pytest

import kotok
import kotok.compare.run
from kotok._util.store import Store

STORED = Path(__file__).parents[1] / "data" / "releases" / "999faf3"


@pytest.fixture(autouse=True)
def new_version(monkeypatch):
    for name, module in list(sys.modules.items()):
        if name.partition(".")[0] == "kotok" and "__version__" in vars(module):
            monkeypatch.setattr(module, "__version__", "7.0.0")


def test_a_checkpoint_is_not_counted_again(tmp_path):
    copy = shutil.copytree(STORED / "checkpoints" / "mecab", tmp_path / "checkpoint")
    kotok.extend("mecab+bpe-8k", STORED / "corpus.txt", 1, checkpoint=copy, progress=False)
    assert opening.contents(copy) == opening.contents(STORED / "checkpoints" / "mecab")


# The release filled its sizes with strings that its small corpus has only once.
@pytest.mark.filterwarnings("ignore:the corpus is too small")
def test_a_comparison_finds_its_stored_work(monkeypatch):
    found, get = [], Store.get

    def get_and_record(self, key):
        found.append(get(self, key))
        return found[-1]

    monkeypatch.setattr(Store, "get", get_and_record)
    monkeypatch.chdir(STORED)
    opening.open_comparison(Path("comparisons/small"))
    cache = (STORED / "comparisons" / "small" / ".cache").iterdir()
    assert set(found) & {zlib.decompress(file.read_bytes()) for file in cache}
