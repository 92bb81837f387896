"""The shipped tokenizer on 14 domains of real text. Skipped where the corpora are absent."""

import subprocess
import sys

import pytest
import sentencepiece
from conftest import ROOT, SHARED, needs_corpora, needs_reference

from kotok.corpus import read_corpus
from kotok.engines import native, reference
from kotok.evaluation.gold import read_gold
from kotok.evaluation.measures import boundary_scores
from kotok.pre_tokenizers import Mecab

pytestmark = needs_corpora
CORPORA = SHARED / "corpora"


@pytest.fixture(scope="module")
def lines():
    return list(read_corpus(CORPORA / "test"))


@needs_reference
def test_morphemes_equal_those_of_python_mecab_ko(lines):
    from mecab import MeCab

    morphs, split = MeCab().morphs, native.splitter(Mecab()).split
    assert len(lines) > 70_000
    for line in lines:
        assert " ".join(split(line)).split() == " ".join(morphs(line)).split()


@needs_reference
def test_ids_equal_those_of_the_reference(shipped, lines):
    twin = reference.encoder(Mecab(), shipped._parts.model, len(shipped.special_tokens))
    assert twin.encode(tuple(lines[::10]), 1) == shipped.encode_batch(lines[::10])


def test_every_line_round_trips(shipped, lines):
    assert [shipped.decode(ids) for ids in shipped.encode_batch(lines)] == lines


def test_boundaries_on_klue(shipped):
    gold = read_gold(CORPORA / "gold" / "klue-dp-dev.tsv.xz")
    scores = boundary_scores(lambda text: [end for _, end in shipped.align(text).offsets], gold)
    assert scores.f1 >= 0.88
    assert scores.noun_edges >= 0.99


def test_length_against_plain_bpe(shipped):
    # English is left out, because it would flatter the ratio.
    paths = [path for path in (CORPORA / "test").iterdir() if not path.name.startswith("english")]
    korean = list(read_corpus(paths))
    plain = sentencepiece.SentencePieceProcessor(str(SHARED / "reference" / "plain-bpe-32k.model"))
    assert sum(map(len, shipped.encode_batch(korean))) <= 1.26 * sum(map(len, plain.encode(korean)))


def test_the_recipe_gives_the_shipped_bytes(tmp_path):
    recipe = ROOT / "scripts" / "train_shipped.py"
    subprocess.run([sys.executable, recipe, CORPORA / "train", "--out", tmp_path], check=True)
    name = "mecab+bpe-32k.json"
    assert (tmp_path / name).read_bytes() == (ROOT / "resources" / name).read_bytes()
