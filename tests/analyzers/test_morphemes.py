"""Morphemes from the native module: their parts and lemmas, loose jamo, and batches."""

import functools
import json
import pickle
import unicodedata

import pytest
from awkward_text import fragments
from conftest import SAMPLE, needs_reference, train_small, with_needs
from hypothesis import given
from hypothesis import strategies as st
from promises import reference_units

import kotok
from kotok import KotokError
from kotok.analyzers.mecab import ReferenceMecabAnalyzer
from kotok.learners import BpeLearner
from kotok.pre_tokenizers import Mecab
from kotok.tokenizer import codec_of

MECAB = kotok.analyzer()
NEAR_JAMO = [*"ㆍㅠㅋㄱ\u11a2\u3164 뷁은는.욬", "배송", "고속도로", "내셔날", "했다"]
JAMO_TEXT = st.lists(st.sampled_from(NEAR_JAMO) | fragments, max_size=8).map("".join)


def units(tok, text):
    return "|".join(codec_of(tok).pre_tokenizer_engine.split(tok.normalize(text))).strip()


@pytest.mark.parametrize(
    ("text", "nouns"),
    [
        ("연구ㆍ과학ㆍ기술의 협력", "연구 과학 기술 협력"),
        ("연구\u119e과학\u119e기술의 협력", "연구 과학 기술 협력"),  # the same after NFKC
        ("시ㆍ도지사는", "시 도지사"),
        ("ㅠㅠ배송이 느려요", "배송"),
        ("ㅡㅡ포장이ㅜ엉망", "포장 엉망"),
        ("좋아욬ㅋㅋㅋ배송은", "배송"),
        ("오늘\u3164택배가 왔다", "오늘 택배"),
    ],
)
def test_loose_jamo_swallow_no_noun(text, nouns):
    found = MECAB.nouns(text)
    assert [noun for noun in found if noun in nouns.split()] == nouns.split()
    assert "".join(MECAB.morphs(text)) == text.replace(" ", "")


def test_the_dot_of_laws_is_read_as_a_middle_dot():
    text = "국가ㆍ지방자치단체는 제1항ㆍ제2항의 사업을 설치ㆍ운영한다."
    dotted = MECAB.pos(text.replace("ㆍ", "·"))
    assert MECAB.pos(text) == [(form.replace("·", "ㆍ"), tag) for form, tag in dotted]


def test_jamo_that_the_dictionary_knows_keep_their_tags():
    assert MECAB.pos("재밌다ㅋㅋ ㄱ은", join=True)[2:] == ["ㅋㅋ/IC", "ㄱ/NNG", "은/JX"]


@pytest.mark.parametrize("strategy", ["mecab+bpe-700", "mecab-nouns+bpe-700"])
def test_a_new_tokenizer_has_the_new_rules_in_a_new_format(strategy, saved_bytes):
    tok = pickle.loads(pickle.dumps(train_small(SAMPLE, strategy)))
    assert units(tok, "시ㆍ도지사는").endswith("도지사|는")
    document = json.loads(saved_bytes(tok))
    assert (document["version"], document["pre_tokenizer"]["rules"]) == (2, 2)


@pytest.mark.parametrize("name", ["mecab+bpe-8k", "mecab-nouns+bpe-32k"])
def test_a_released_tokenizer_keeps_its_cuts_and_its_format(name, saved_bytes):
    tok = kotok.load(name)
    assert units(tok, "시ㆍ도지사는").endswith("ㆍ도지사는")
    document = json.loads(saved_bytes(tok))
    assert document["version"] == 1
    assert "rules" not in document["pre_tokenizer"]


def test_the_old_rules_can_be_asked_for_and_unknown_rules_are_refused(tmp_path, saved_bytes):
    old = kotok.Pipeline([], Mecab(rules=1), BpeLearner(700)).train(SAMPLE, progress=False)
    assert units(old, "시ㆍ도지사는") == "시|ㆍ도지사는"
    with pytest.raises(KotokError, match="rules is 3"):
        Mecab(rules=3)
    saved = saved_bytes(train_small(SAMPLE, "mecab+bpe-700"))
    (tmp_path / "later.json").write_bytes(saved.replace(b'"rules": 2', b'"rules": 3'))
    with pytest.raises(KotokError, match="version 3 of kotok's rules for mecab"):
        kotok.load(tmp_path / "later.json")


def test_new_counts_still_extend_a_released_tokenizer(tmp_path):
    kotok.count(["메트포르민을 먹는다"] * 3, "mecab", tmp_path / "counts", progress=False)
    tok = kotok.extend("mecab+bpe-8k", tmp_path / "counts", 1, progress=False)
    assert tok.vocab_size == 8001


@needs_reference
@given(JAMO_TEXT)
def test_the_native_module_agrees_with_the_reference(text):
    morphemes = MECAB.morphemes(text)
    assert repr(morphemes) == repr(ReferenceMecabAnalyzer().morphemes(text))  # with their parts
    assert MECAB.pos(text) == [morpheme[:2] for morpheme in morphemes]
    for strategy in ("mecab+bpe-700", "mecab-nouns+bpe-700"):
        tok = trained(strategy)
        engine = codec_of(tok).pre_tokenizer_engine
        assert engine.split(tok.normalize(text)) == reference_units(tok, text)


@functools.cache
def trained(strategy):
    return train_small(SAMPLE, strategy)


@pytest.mark.parametrize("name", with_needs(["mecab", "mecab-stock"]))
def test_a_compound_has_its_parts_with_their_spans(name):
    text = unicodedata.normalize("NFD", "새 자동차는")
    *_, compound, particle = kotok.analyzer(name).morphemes(text)
    assert [part.form for part in compound.parts] == ["자동", "차"]
    spelled = [unicodedata.normalize("NFC", text[part.start : part.end]) for part in compound.parts]
    assert spelled == ["자동", "차"]
    assert particle.parts == ()


def test_a_compound_is_still_five_values_and_survives_pickling():
    (compound,) = pickle.loads(pickle.dumps(MECAB.morphemes("도서관")))
    assert compound == ("도서관", "NNG", 0, 3, "도서관")
    assert len(compound.parts) == 2


@pytest.mark.parametrize("name", with_needs(["mecab", "mecab-stock", "kiwi"]))
def test_a_verb_suffix_has_a_dictionary_form(name):
    lemmas = kotok.analyzer(name).lemmas("공부했다. 깨끗했다.")
    assert lemmas.count("하다") == 2


@pytest.mark.parametrize("name", with_needs(["mecab", "mecab-stock"]))
def test_a_lemma_has_no_stray_digit(name):
    assert kotok.analyzer(name).lemmas("단편들을") == ["단편"]


@pytest.mark.parametrize("name", with_needs(["mecab", "kiwi"]))
def test_a_batch_gives_what_each_text_gives(name, sample_lines):
    analyzer = kotok.analyzer(name)
    texts = [*sample_lines, ""] * (20 if name == "mecab" else 1)
    assert analyzer.morphemes_batch(iter(texts), 3) == list(map(analyzer.morphemes, texts))
    with pytest.raises(KotokError, match="index 1 has a lone surrogate"):
        analyzer.morphemes_batch(["가", "\ud800"])
    with pytest.raises(KotokError, match="index 1 is None"):
        analyzer.morphemes_batch(["가", None])
    with pytest.raises(KotokError, match="use morphemes for one text"):
        analyzer.morphemes_batch("가")
