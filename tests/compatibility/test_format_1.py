"""Files of format version 1 open in every later kotok. Never write data/format-1 again."""

import json

import pytest
from conftest import SAMPLE, train_small

import kotok
from kotok.own_tokenizer import parts_of, to_bytes

FOLDER = SAMPLE.parent / "format-1"
GIVEN, *EXPECTED = map(json.loads, (FOLDER / "expected.jsonl").read_text("utf-8").splitlines())


@pytest.mark.parametrize(("name", "ids"), EXPECTED, ids=[name for name, _ in EXPECTED])
def test_a_tokenizer_gives_the_ids_that_it_gave(name, ids):
    assert kotok.load(FOLDER / f"{name}.json").encode(GIVEN["text"]) == ids


def test_a_tokenizer_has_the_standalone_form_that_it_had():
    form = kotok.load(FOLDER / "nouns.json").standalone()
    assert (
        parts_of(form).model.scores == parts_of(kotok.load(FOLDER / "standalone.json")).model.scores
    )


def test_counts_stand_for_their_text():
    sources = (FOLDER / "mecab.counts", GIVEN["corpus"])
    saved, fresh = (train_small(source, "mecab+bpe-400") for source in sources)
    assert to_bytes(saved) == to_bytes(fresh)


def test_shards_open_and_know_their_tokenizer():
    tok = kotok.load(FOLDER / "nouns.json")
    shards = kotok.Shards(FOLDER / "shards", tokenizer=tok)
    assert [tok.decode(ids) for ids in shards] == GIVEN["corpus"]
