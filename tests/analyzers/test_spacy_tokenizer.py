"""spaCy's Korean pipeline, with a kotok analyzer as its tokenizer."""

import pickle

import pytest
from awkward_text import texts
from hypothesis import given

pytestmark = pytest.mark.optional


def blank_korean(**settings):
    import spacy

    tokenizer = {"@tokenizers": "kotok.KoreanTokenizer.v1", **settings}
    return spacy.blank("ko", config={"nlp": {"tokenizer": tokenizer}})


def test_spacy_works_on_korean(tmp_path):
    import spacy

    nlp = blank_korean()
    nlp.add_pipe("sentencizer")
    nlp.to_disk(tmp_path)
    for loaded in (nlp, spacy.load(tmp_path), pickle.loads(pickle.dumps(nlp))):
        doc = loaded("학교에  갔다. 춥다!")
        assert [(token.text, token.pos_, token.lemma_) for token in doc][:4] == [
            ("학교", "NOUN", "학교"),
            ("에", "ADP", "에"),
            (" ", "SPACE", " "),
            ("갔", "VERB", "가다"),
        ]
        assert len(list(doc.sents)) == 2


def test_the_tokenizer_has_the_methods_of_spacys_korean_tokenizer():
    from spacy.lang.ko import KoreanTokenizer

    tokenizer = blank_korean().tokenizer
    methods = {name for name in dir(KoreanTokenizer) if not name.startswith("_")}
    assert methods - set(dir(tokenizer)) == {"mecab_tokenizer"}  # that is natto-py's object
    docs = tokenizer.pipe(iter(["학교에 간다", ""]), batch_size=1)
    assert [[token.text for token in doc] for doc in docs] == [["학교", "에", "간다"], []]
    assert list(tokenizer.detailed_tokens("집  갔")) == [
        {"surface": "집", "lemma": "집", "tag": "NNG"},
        {"surface": "갔", "lemma": "가다", "tag": "VV+EP"},
    ]


@pytest.mark.parametrize("name", ["mecab", "kiwi"])
def test_a_spacy_doc_keeps_its_text(name):
    nlp = blank_korean(analyzer=name)

    @given(texts)
    def check(text):
        assert nlp(text).text == text

    check()
