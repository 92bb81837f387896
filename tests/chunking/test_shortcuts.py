"""Counting parts once, and reading only some sentences, give the same results as the plain way."""

import functools
import unicodedata

import pytest
from awkward_text import texts
from conftest import trained
from hypothesis import given
from hypothesis import strategies as st

import kotok
from kotok.analyzers.sentences.lines import LINE
from kotok.chunking.sentence_ends import SentenceEnds
from kotok.text.characters import is_inside_character
from kotok.tokenizer import codec_of

PARTS = [
    "비가 온다. 우산을 챙겼다.",
    '그는 "지금 간다. 기다려라."',
    "라고 말했고 우리는 학교에서도 한참을",
    "It's 2024, isn't it?",
    "# 제목",
    "1. 사과",
    unicodedata.normalize("NFD", "집에 갔다. 끝"),
    *(" ", "  ", "\n", "\n", "\r\n", "\n\n", " \n "),
]
documents = st.lists(st.sampled_from(PARTS), max_size=30).map("".join)


@functools.cache
def tokenizer(name):
    if name == "user words":
        return trained("mecab+bpe-650", user_words=("우산을",))
    return kotok.load(name) if name.endswith("k") else trained(name)


@pytest.mark.parametrize(
    "name", ["mecab+bpe-650", "mecab-nouns+bpe-700", "gpt-phrases+morphbpe-128k", "user words"]
)
@given(text=documents | texts, shares=st.lists(st.tuples(st.floats(0, 1), st.floats(0, 1))))
def test_a_slice_has_the_count_that_encode_gives(name, text, shares):
    tok = tokenizer(name)
    count = codec_of(tok).slice_counter(text)
    for pair in [(0, 1), *shares]:
        start, end = sorted(int(share * len(text)) for share in pair)
        assert count(start, end) == len(tok.encode(text[start:end]))


@given(documents | texts, st.integers(0, 100), st.integers(0, 300))
def test_sentence_ends_are_those_of_the_whole_text(text, start, size):
    spans = kotok.analyzer().sentence_spans(text, join_lines=True)
    expected = [end for _, end in spans if not is_inside_character(text, end)]
    found = SentenceEnds(text).between(start, start + size)
    assert found == [end for end in expected if start < end <= start + size]
    ends = SentenceEnds(text)
    for line in LINE.finditer(text):
        assert ends.has(line.end()) == (line.end() in expected)
