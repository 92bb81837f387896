"""User words in an analyzer, and the native matcher beside its Python twin."""

import functools
import pickle
import random
import unicodedata
from collections import Counter

import pytest
from awkward_text import fragments
from conftest import SAMPLE, needs_reference, train_small, with_needs
from hypothesis import given
from hypothesis import strategies as st

import kotok
from kotok import KotokError
from kotok.analyzers.mecab import ReferenceMecabAnalyzer
from kotok.analyzers.user_word_matching import Matcher, native_matcher
from kotok.core.engines.reference import PythonPreTokenizerEngine
from kotok.core.engines.user_words import UserWordEngine
from kotok.core.own_codec import unit_rules
from kotok.own_tokenizer import parts_of
from kotok.tokenizer import codec_of

pytestmark = pytest.mark.filterwarnings("ignore:.*never took effect")

WORDS = [
    ("달빛도서관", "NNP", ["달빛", "도서관"]),
    ("킹받", "VA"),
    ("짱", "MAG"),
    *("메트포르민", "제2형 당뇨병", "GPT4", "C++", "1,2", "책", "상다", "한국", "시ㆍ군", "漢"),
]
FOLLOWERS = [*" .,1a은는이가을에ㅠ字\n\u0301", "다리", "에서도", "들의", "입니다", "하고", "뷁"]
SPELLINGS = [word if isinstance(word, str) else word[0] for word in WORDS]
TEXTS = st.lists(st.sampled_from(SPELLINGS + FOLLOWERS) | fragments, max_size=10).map("".join)


@functools.cache
def with_words(name):
    return kotok.analyzer(name, user_words=WORDS)


@pytest.mark.parametrize("name", with_needs(["mecab", "mecab-stock", "kiwi"]))
def test_a_word_is_one_morpheme_with_its_tag_lemma_and_parts(name):
    analyzer = pickle.loads(pickle.dumps(with_words(name)))
    text = "그 달빛도서관에서 제2형 당뇨병을 알고 킹받았다"
    morphemes = {morpheme.form: morpheme for morpheme in analyzer.morphemes(text)}
    assert morphemes["달빛도서관"] == ("달빛도서관", "NNP", 2, 7, "달빛도서관")
    assert [part[:4] for part in morphemes["달빛도서관"].parts] == [
        ("달빛", "NNG", 2, 4),
        ("도서관", "NNG", 4, 7),
    ]
    assert [part.form for part in morphemes["제2형 당뇨병"].parts] == ["제2형", "당뇨병"]
    assert (morphemes["에서"].tag, morphemes["에서"].start) == ("JKB", 7)
    assert morphemes["킹받"].lemma == "킹받다"
    assert analyzer.nouns(unicodedata.normalize("NFD", "메트포르민도")) == ["메트포르민"]


def test_a_word_with_parts_needs_no_tag():
    analyzer = kotok.analyzer(user_words=[("물빛정원", None, ["물빛", "정원"])])
    (compound,) = analyzer.morphemes("물빛정원")
    assert (compound.tag, len(compound.parts)) == ("NNG", 2)


def test_the_words_stay_out_of_other_analyzers():
    assert with_words("mecab").morphs("메트포르민도") == ["메트포르민", "도"]
    assert kotok.analyzer().morphs("메트포르민도") != ["메트포르민", "도"]


def test_a_word_before_the_rest_of_a_dictionary_word_loses_no_text():
    """The stand-in 책상 and the 다리 after it are one word in the dictionary."""
    assert with_words("mecab").morphs("달빛도서관다리를") == ["달빛도서관", "다리", "를"]


@pytest.mark.parametrize(
    "line",
    [
        "달빛도서관 달빛 도서관",
        "달빛도서관,,,,NNG,*,T,달빛도서관,Compound,*,*,달빛/NNG/*+도서관/NNG/*",
    ],
)
def test_parts_come_from_the_dictionaries_of_nori_and_mecab(write, line):
    (compound,) = kotok.analyzer(user_words=write("words.txt", line)).morphemes("달빛도서관")
    assert [part.form for part in compound.parts] == ["달빛", "도서관"]


@pytest.mark.parametrize(
    ("name", "words", "message"),
    [
        ("mecab", [("달빛도서관", "NNP", ["달", "도서관"])], "index 0: .* do not spell"),
        ("mecab", [("달빛도서관", "NNP", 2)], "index 0: the parts .* are 2"),
        ("mecab", [("달빛", "명서")], "unknown tag"),
        ("mecab", [("달", "빛", "도", "서")], r"index 0 is .* give a word, \(word, tag\)"),
        ("mecab", "달빛", "words go in a list"),
        ("okt", ["달빛"], "okt takes no user words"),
    ],
)
def test_bad_words_are_refused(name, words, message):
    with pytest.raises(KotokError, match=message):
        kotok.analyzer(name, user_words=words)


@needs_reference
@given(TEXTS)
def test_the_native_analysis_agrees_with_the_reference(text):
    reference = ReferenceMecabAnalyzer()
    reference._user_words = with_words("mecab")._user_words
    assert repr(with_words("mecab").morphemes(text)) == repr(reference.morphemes(text))


@functools.cache
def tokenizer(strategy, spaces):
    return train_small(SAMPLE, strategy, user_words=WORDS, split_user_words=True, spaces=spaces)


@pytest.mark.parametrize(
    ("strategy", "spaces"),
    [
        ("none+mecab+bpe-700", "fold"),
        ("jamo+mecab+bpe-450", "token"),
        ("mecab-nouns+bpe-700", "fold"),
        ("jamo-350", "fold"),
        ("gpt+morphbpe-400", "fold"),
    ],
)
@given(TEXTS)
def test_the_native_units_agree_with_the_reference(strategy, spaces, text):
    tok = tokenizer(strategy, spaces)
    rules, words = unit_rules(parts_of(tok)), parts_of(tok).user_words
    text = tok.normalize(text)
    assert native_matcher(words).matches(text) == Matcher(words).matches(text)
    reference = UserWordEngine(PythonPreTokenizerEngine(rules), rules, words)
    assert codec_of(tok).pre_tokenizer_engine.split(text) == reference.split(text)


def test_the_matchers_agree_when_every_noun_is_a_user_word(sample_lines):
    nouns = Counter(noun for line in sample_lines for noun in kotok.analyzer().nouns(line))
    tags = random.Random(0).choices(["NNG", "NNG", "VV", "MAG"], k=len(nouns))
    words = dict(zip(nouns, tags, strict=True))
    native, python = native_matcher(words), Matcher(words)
    for line in sample_lines:
        for text in (line, line.replace(" ", ""), line):
            assert native.matches(text) == python.matches(text)


def test_a_long_text_gets_the_same_ids_in_parts_on_threads(sample_lines):
    tok = tokenizer("none+mecab+bpe-700", "fold")
    lines = [f"{line} 제2형 당뇨병 {'메트포르민은' * 20}" for line in sample_lines]
    text = "".join(lines) + "\n" + " \r\n".join(lines * 10)
    whole = codec_of(tok).model_engine.encode(codec_of(tok).units(text))
    assert tok.encode_batch([text], 4) == [whole]
