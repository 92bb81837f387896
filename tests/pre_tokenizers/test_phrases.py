"""`mecab-nouns` and `sentence`, whose tokens may span eojeols."""

import re
import struct
import unicodedata

import pytest
from awkward_text import texts
from conftest import SAMPLE, needs_reference, train_small, trained
from hypothesis import given
from hypothesis import strategies as st
from promises import check_promises, reference_ids, reference_units

import kotok
from kotok.analyzers.mecab_dictionary import open_dictionary
from kotok.own_tokenizer import to_bytes
from kotok.tokenizer import codec_of

PHRASES = st.lists(
    st.sampled_from(
        [*' .?…다요ㅋ~"”)]가a1\n\xa0', " ", " ", "학교", "에서", "는", "것", "은", "거"]
    ),
    max_size=14,
).map("".join)


def units(text, strategy="mecab-nouns+bpe-700"):
    return "|".join(codec_of(trained(strategy)).pre_tokenizer_engine.split(text))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("학교에서도 할 수 있다.", " 학교|에서도 할 수 있다."),
        ("나는 그 것을 서울 시장에게 주었다", " 나는 그 것을 서울 시장|에게 주었다"),
        ("GPT는 3을 (주)가 샀어", " GPT|는 3|을 (주)|가 샀어"),
        ('그가 왔어. "정말?" 응! 그래', ' 그가 왔어.| "정말?"| 응!| 그래'),
        ("재밌다 또 봐요 좋네ㅋㅋ 끝.다음", " 재밌다| 또 봐요| 좋네ㅋㅋ| 끝.|다음"),
        ("할  수\t없는\n일 a\xa0b", " 할| | 수|\t|없는|\n|일 a|\xa0|b"),
    ],
)
def test_where_mecab_nouns_cuts(text, expected):
    assert units(text) == expected


def test_sentence_cuts_only_where_one_may_end():
    assert units("학교에서 3.5점. 또 봐", "sentence+bpe-700") == " 학교에서 3.5점.| 또 봐"


@needs_reference
@pytest.mark.parametrize(
    "strategy", ["mecab-nouns+bpe-700", "none+jamo+mecab-nouns+bpe-600", "sentence+bpe-700"]
)
@given(text=st.one_of(texts, PHRASES, PHRASES.map(lambda x: unicodedata.normalize("NFD", x))))
def test_the_promises_hold_and_the_module_equals_the_reference(strategy, text):
    tok = trained(strategy)
    engine = codec_of(tok).pre_tokenizer_engine
    assert engine.split(tok.normalize(text)) == reference_units(tok, text)
    assert check_promises(tok, text) == reference_ids(tok, text)


def test_the_pos_ids_that_the_module_reads_stand_for_the_tags_that_the_reference_reads():
    pairs = set()
    for file in (open_dictionary().sys_dic, open_dictionary().unk_dic):
        trie_bytes, entry_bytes = struct.unpack_from("<2I", file, 24)
        features = 72 + trie_bytes + entry_bytes
        for pos_id, at in struct.iter_unpack("<4xH2xI4x", file[72 + trie_bytes : features]):
            pairs.add((pos_id, file[features + at : file.find(b",", features + at)]))
    for pos_id, tag in pairs:
        assert tag.startswith(b"J") == (pos_id in (120, 210))
        if pos_id not in (2, 3, 200, 210, 220, 221, 222, 230):
            assert bool(re.match(b"[EJ]|NP|NNB", tag)) == (pos_id in (100, 120, 152, 153, 154))
            assert b"+" not in tag


def test_a_token_that_spans_eojeols_belongs_to_the_first():
    tok = train_small(["학교에서도 할 수 있다."] * 3, "mecab-nouns+bpe-1k")
    encoding = tok.align("학교에서도 할 수 있다. 학교")
    assert encoding.pieces == ["▁학교", "에서도▁할▁수▁있다.", "▁학교"]
    assert encoding.offsets == [(0, 2), (2, 13), (13, 16)]
    assert encoding.word_ids == [0, 0, 4]


@pytest.mark.parametrize(
    ("strategy", "options"),
    [
        ("mecab-nouns+unigram", {}),
        ("mecab-nouns+bbpe", {}),
        ("mecab-nouns", {}),
        ("mecab-nouns+bpe", {"spaces": "token"}),
    ],
)
def test_other_models_and_space_tokens_stay_inside_eojeols(strategy, options):
    tok = train_small(["학교에서도 할 수 있다."] * 9, f"{strategy}-1k", **options)
    pieces = [piece.strip("▁") for piece in tok.tokenize("학교에서도 할 수 있다.") if piece != "▃"]
    assert pieces == ["학교", "에서도", "할", "수", "있다."]


def test_a_user_word_is_one_token():
    text = "그 아토르바스타틴을 한국 은행에서 샀다"
    for strategy in ("mecab-nouns+bpe-1k", "mecab-nouns+wordpiece-1k"):
        tok = train_small([text], strategy, user_words=["아토르바스타틴", "한국 은행"])
        assert {"▁아토르바스타틴", "▁한국▁은행"} <= set(tok.tokenize(text))


def test_saved_counts_give_the_same_tokenizer(tmp_path):
    kotok.count(SAMPLE, "mecab-nouns", tmp_path / "counts")
    again = kotok.train(tmp_path / "counts", "mecab-nouns+bpe-700")
    assert to_bytes(again) == to_bytes(kotok.train(SAMPLE, "mecab-nouns+bpe-700"))
