"""The shipped tokenizers on 14 domains of real text. Skipped where the corpora are absent."""

import re
import subprocess
import sys

import pytest
import sentencepiece
from conftest import ROOT, SHARED, needs_corpora, needs_reference, trained
from lattices import CODE_PATHS, morpheme_splitter, new_dictionary
from promises import reference_ids

import kotok
from kotok.analyzers.mecab import ReferenceMecabAnalyzer
from kotok.compare.inputs.entities import read_entities
from kotok.compare.inputs.gold import read_gold
from kotok.compare.measures.boundaries import boundary_scores
from kotok.corpus import read_corpus

pytestmark = [pytest.mark.optional, needs_corpora]
CORPORA = SHARED / "corpora"


@pytest.fixture(scope="module")
def lines():
    return list(read_corpus(CORPORA / "test"))


@pytest.fixture(scope="module")
def shipped_ids(lines):
    return trained("mecab+bpe-32k").encode_batch(lines)


@pytest.mark.slow
@needs_reference
def test_morphemes_equal_those_of_python_mecab_ko(lines):
    from mecab import MeCab

    morphs = MeCab().morphs
    splitters = [morpheme_splitter(new_dictionary(path)) for path in CODE_PATHS]
    assert len(lines) > 70_000
    for line in lines:
        expected = " ".join(morphs(line)).split()
        for splitter in splitters:
            assert " ".join(splitter.split(line)).split() == expected


@needs_reference
def test_ids_equal_those_of_the_reference(shipped, lines):
    expected = [reference_ids(shipped, line) for line in lines[::10]]
    assert shipped.encode_batch(lines[::10]) == expected


@needs_reference
def test_tags_equal_those_of_python_mecab_ko_except_around_loose_jamo(lines):
    from mecab import MeCab

    ours, theirs = kotok.analyzer("mecab"), MeCab()
    for line in lines[::5]:
        expected = theirs.pos(line)
        unknown = [form for form, tag in expected if tag == "UNKNOWN"]
        has_jamo = [form for form in unknown if re.search("[\u1100-\u11ff\u3130-\u318f]", form)]
        is_corrected = "ㆍ" in line or any(re.search("[가-힣]", form) for form in has_jamo)
        if not is_corrected:
            assert ours.pos(line) == expected
        assert repr(ours.morphemes(line)) == repr(ReferenceMecabAnalyzer().morphemes(line))


def test_unigram_is_as_short_as_bpe(shipped_ids, lines):
    unigram_tokens = sum(map(len, trained("mecab+unigram-32k").encode_batch(lines)))
    assert unigram_tokens <= 1.02 * sum(map(len, shipped_ids))


def test_every_line_round_trips(shipped, shipped_ids, lines):
    assert [shipped.decode(ids) for ids in shipped_ids] == lines


def boundaries(tok, gold):
    scores = boundary_scores(tok, "gold", read_gold(CORPORA / gold))
    return [score.value for score in scores if score.measure in ("boundary_f1", "noun_edges")]


def test_boundaries_on_klue(shipped):
    f1, noun_edges = boundaries(shipped, "gold/klue-dp-dev.tsv.xz")
    assert f1 >= 0.88
    assert noun_edges >= 0.99


def test_plain_bpe_scores_as_the_prototype_measured():
    plain = kotok.load(SHARED / "reference" / "plain-bpe-32k.model")
    for gold in ("gold/klue-dp-dev.tsv.xz", "original/klue-dp-v1.1_dev.tsv.xz"):
        assert boundaries(plain, gold) == pytest.approx([0.528, 0.308], abs=0.005)


def test_published_files_read_like_their_converted_copies():
    published = read_gold(CORPORA / "original" / "ko_kaist-ud-test.conllu.xz")
    assert published == read_gold(CORPORA / "gold" / "kaist-test.tsv.xz")
    tagged = read_entities(CORPORA / "original" / "klue-ner-v1.1_dev.tsv.xz")
    text, entities = tagged[0]
    assert len(tagged) == 5000
    assert [text[start:end] for start, end in entities] == ["경찰", "박", "32", "김", "33", "16명"]


def test_length_against_plain_bpe(shipped):
    # English is left out, because it would make the ratio look better.
    paths = [path for path in (CORPORA / "test").iterdir() if not path.name.startswith("english")]
    korean = list(read_corpus(paths))
    plain = sentencepiece.SentencePieceProcessor(str(SHARED / "reference" / "plain-bpe-32k.model"))
    assert sum(map(len, shipped.encode_batch(korean))) <= 1.26 * sum(map(len, plain.encode(korean)))


@pytest.mark.slow
@pytest.mark.parametrize("name", ["mecab+bpe-32k", "gpt+morphbpe-64k"])
def test_the_recipe_gives_the_shipped_bytes(tmp_path, name):
    recipe = ROOT / "scripts" / "train_shipped.py"
    options = ["--out", tmp_path, "--only", name]
    subprocess.run([sys.executable, recipe, CORPORA / "train", *options], check=True)
    file = f"{name}.json"
    assert (tmp_path / file).read_bytes() == (ROOT / "resources" / file).read_bytes()
