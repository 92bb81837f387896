"""A BERT vocab.txt, with and without the file that says whether text is lowercased."""

import re
import unicodedata

import pytest

import kotok
from kotok import KotokError, KotokWarning

SPECIAL = "[PAD]\n[UNK]\n[CLS]\n[SEP]\n[MASK]\n"
KOREAN = "학교\n##에\n간다\n"
MODEL_CONFIG = '{"model_type": "bert"}'


@pytest.mark.parametrize(
    ("pieces", "config", "loss"),
    [
        (KOREAN, None, r"Korean becomes \[UNK\]"),
        (KOREAN, '{"do_lower_case": true}', r"Korean becomes \[UNK\]"),
        ("Seoul\nseoul\n", None, "capital letters are never used"),
    ],
)
def test_lowercasing_that_does_not_fit_the_pieces_is_a_warning(
    write, tmp_path, pieces, config, loss
):
    write("vocab.txt", SPECIAL + pieces)
    write("config.json", MODEL_CONFIG)
    if config:
        write("tokenizer_config.json", config)
    with pytest.warns(KotokWarning, match=f"{loss}.*do_lower_case"):
        kotok.load(tmp_path)


def test_an_uncased_vocabulary_gives_no_warning(write, tmp_path):
    write("vocab.txt", SPECIAL + unicodedata.normalize("NFD", KOREAN) + "seoul\n")
    write("config.json", MODEL_CONFIG)
    assert kotok.load(tmp_path).encode("Seoul 학교에") == [8, 5, 6]


def test_a_lone_file_is_refused_with_a_cure_that_works(write, tmp_path):
    path = write("bert/vocab.txt", SPECIAL + KOREAN)
    for source in (write("renamed.txt", SPECIAL + KOREAN), path.parent, path):
        with pytest.raises(KotokError, match=r"BERT vocab\.txt alone") as refusal:
            kotok.load(source)
    write("bert/tokenizer_config.json", re.search(r"\{.*\}", str(refusal.value))[0])
    assert kotok.load(path.parent).tokenize("학교에 간다") == ["학교", "##에", "간다"]
    with pytest.raises(KotokError, match="load its folder"):
        kotok.load(path)
