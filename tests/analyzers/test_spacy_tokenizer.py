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


@pytest.mark.parametrize("name", ["mecab", "kiwi"])
def test_a_spacy_doc_keeps_its_text(name):
    nlp = blank_korean(analyzer=name)

    @given(texts)
    def check(text):
        assert nlp(text).text == text

    check()
