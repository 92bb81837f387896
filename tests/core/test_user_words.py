"""User words: one unit and one token, with any analyzer, and never inside another word."""

import functools
import gzip
import json
import pickle

import pytest
from awkward_text import fragments
from conftest import SAMPLE, SAMPLE_TWICE, train_small, with_needs
from hypothesis import given
from hypothesis import strategies as st
from promises import check_nothing_is_lost, check_offsets_cover_the_text, check_text_stays_text

import kotok
from kotok import KotokError, KotokWarning
from kotok.analyzers.user_word_matching import Matcher
from kotok.tokenizer import codec_of
from kotok.user_words import entries
from kotok.user_words.argument import checked_words

pytestmark = pytest.mark.filterwarnings("ignore:.*never took effect")

DRUG = "아토르바스타틴"
WORDS = (DRUG, "한국은행장", "나가", "1,2-디클로로에탄", "GPT4", "제2형 당뇨병", "C++")


@functools.cache
def add_word_pieces(strategy, words=WORDS, **options):
    return train_small(SAMPLE_TWICE, strategy, user_words=words, **options)


def units(tok, text):
    return "|".join(codec_of(tok).pre_tokenizer_engine.split(tok.normalize(text))).strip()


@pytest.mark.parametrize(
    "name",
    with_needs(["mecab", "mecab-stock", "kiwi", "okt", "komoran", "eojeol", "regex", "syllable"]),
)
def test_a_word_is_one_token_with_any_pre_tokenizer(name):
    tok = add_word_pieces(f"{name}+bpe-700")
    for word in WORDS:
        shown = word.replace(" ", "▁")
        assert tok.tokenize(f"{word}도")[0] == f"▁{shown}"
        assert f"▁{shown}" in tok.tokenize(f"그 {word}도 좋다")
        assert shown in tok.tokenize(f"({word})")
    assert units(tok, "하나가 남았다") == units(
        add_word_pieces(f"{name}+bpe-700", ()), "하나가 남았다"
    )


@pytest.mark.parametrize(
    ("strategy", "options"),
    [
        *((f"mecab{model}-680", {}) for model in ("+unigram", "+wordpiece", "+bbpe", "")),
        *((f"{first}+mecab+bpe-680", {}) for first in ("jamo", "jamo-content", "nfd", "lower")),
        ("mecab+bpe-680", {"spaces": "token"}),
        ("mecab+bpe-420", {"byte_fallback": False}),
        ("jamo-380", {}),
    ],
)
def test_a_word_is_one_token_with_any_model_and_the_size_counts_it(strategy, options):
    tok = add_word_pieces(strategy, **options)
    if tok.vocab_size != int(strategy.rpartition("-")[2]):
        assert tok.vocab_size == add_word_pieces(strategy, (), **options).vocab_size
    for word in WORDS:
        encoding = tok.align(f"책과 {word}을")
        spans = {
            (start, end) for start, end in encoding.offsets if end > 3 and start < 3 + len(word)
        }
        assert len(tok.encode(word)) == len(spans) == 1
        assert tok.decode(encoding.ids) == tok.normalize(f"책과 {word}을")


@pytest.mark.parametrize(
    ("word", "text", "expected"),
    [
        (DRUG, f"{DRUG}에서도", f"{DRUG}|에서|도"),
        (DRUG, f"{DRUG}입니다.", f"{DRUG}|입니다|."),
        (DRUG, f"고용량{DRUG}칼슘을", f"고용량|{DRUG}|칼슘|을"),
        ("메트포르민", "메트포르민도", "메트포르민|도"),
        ("GPT4", "그GPT4에서", "그|GPT4|에서"),
        (("킹받", "VA"), "킹받는다", "킹받|는다"),
    ],
)
def test_a_word_takes_its_particles_as_usual(word, text, expected):
    assert units(add_word_pieces("mecab+bpe-700", (word,)), text) == expected


@pytest.mark.parametrize(
    ("word", "text"),
    [
        ("나가", "하나가 남았다"),
        ("이가", "고양이가 아이가"),
        ("고양", "고양이 고양이는"),
        ("한국", "한국어"),
        ("한국은행", "한국은행원"),
        ("은행", "좋은행동"),
        ("하고", "공부하고"),
        ("스타", "스타일 인스타그램"),
        ("AI", "MAIL AIDS"),
        ("B1", "B12 B1a B1.5"),
        ("청구", "청구인의 주장"),
        ("심의", "양심의 자유"),
        ("제1조", "제1조건"),
        ("cafe", "cafe\u0301"),
    ],
)
def test_a_word_never_cuts_another_in_two(word, text):
    assert Matcher({word: "NNG"}).matches(text) == []


@pytest.mark.parametrize(
    "word", [DRUG, "메트포르민", "쿠팡", "당근마켓", "과잉금지원칙", "세파클러"]
)
def test_a_word_is_found_before_every_particle(word):
    closed = (ord(word[-1]) - ord("가")) % 28 > 0
    agreeing = "이 을 은 과 으로 이나 이다 이라는" if closed else "가 를 는 와 로 나 다 라는"
    for particle in f"{agreeing} 의 에 에서 에서의 도 만 까지 부터 보다 처럼 들의 입니다".split():
        found = Matcher({word: "NNG"}).matches(f"그 {word}{particle} 효과")
        assert [match[:2] for match in found] == [(2, 2 + len(word))], particle


def test_the_longest_word_wins_in_a_text_of_any_length():
    words = ["한국", "한국은행", *(f"단어{number}" for number in range(50))]
    words += [chr(0xAC00 + 28 * number) + "뷁" for number in range(200)]
    for text in ("한국은행이 한국을", " ".join(["한국은행이 한국을", *words[52:]])):
        found = Matcher(dict.fromkeys(words, "NNG")).matches(text)
        assert [text[start:end] for start, end, _ in found] == [
            "한국은행",
            "한국",
            *text.split()[2:],
        ]


def test_a_word_with_a_space_belongs_to_its_first_eojeol():
    encoding = add_word_pieces("mecab+bpe-700").align("이 제2형 당뇨병은")
    assert encoding.offsets[-2:] == [(1, 9), (9, 10)]
    assert encoding.word_ids[-2:] == [1, 2]


@given(st.lists(st.sampled_from([*WORDS, " ", "은"]) | fragments, max_size=6).map("".join))
@pytest.mark.parametrize("strategy", ["none+mecab+bpe-700", "jamo+mecab+unigram-600"])
def test_the_promises_hold(strategy, text):
    tok = add_word_pieces(strategy)
    encoding = tok.align(text)
    assert tok.encode_batch([text, "가"]) == [encoding.ids, tok.encode("가")]
    for check in (check_nothing_is_lost, check_offsets_cover_the_text, check_text_stays_text):
        check(tok, text, encoding)


def test_the_words_travel_with_the_tokenizer(tmp_path, saved_bytes):
    tok, text = add_word_pieces("mecab+bpe-700"), f"그 한국은행장도 {DRUG}을 먹는다"
    assert saved_bytes(add_word_pieces("mecab+bpe-700", WORDS[::-1])) == saved_bytes(tok)
    for copy in (kotok.load(tmp_path / "saved.json"), pickle.loads(pickle.dumps(tok))):
        assert (copy.encode(text), copy.user_words) == (tok.encode(text), tuple(sorted(WORDS)))
    (tmp_path / "saved.json").write_bytes(saved_bytes(tok).replace(b"C++\\t", b"C--\\t"))
    with pytest.raises(KotokError, match="do not match their checksum"):
        kotok.load(tmp_path / "saved.json")


def test_a_word_may_be_left_to_the_model():
    tok = add_word_pieces("mecab+bpe-700", split_user_words=True)
    assert units(tok, f"{DRUG}은") == f"{DRUG}|은"
    assert len(tok.encode(DRUG)) > 1


@pytest.mark.filterwarnings("default")
def test_words_that_never_took_effect_are_reported(saved_bytes):
    with pytest.warns(KotokWarning, match=r"2 of 3 user words never took effect.*: 나가, 뷁$"):
        tok = train_small(["책방에 하나가 있다"], user_words=["책방", "나가", "뷁"])
    assert json.loads(saved_bytes(tok))["training"]["unused_user_words"] == ["나가", "뷁"]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("plain.txt", "# 약품\n\n 1,2-디올 \n용어\n킹받\tVA\n서울 숲 NNP\n용어\n"),
        ("kiwi.dict", "1,2-디올\tNNG\t-5.0\n용어\tNNG\t# 뜻\n킹받\tVA-R\n서울 숲\t서울숲/NNP\t0\n"),
        (
            "mecab.csv",
            '"1,2-디올",,,,NNG,*,T,디올,*,*,*,*\n용어,1780,3533,-10,NNG,*,F,용어,*,*,*,*\n'
            "킹받,,,,VA,*,T,킹받,*,*,*,*\n서울 숲,,,0,NNP,지명,T,서울숲,*,*,*,*\n",
        ),
        (
            "glossary.csv",
            '용어집\n번호,Term,품사,뜻\n1,"1,2-디올",,알코올\n'
            "2,용어,,말\n3,킹받,va,화\n4,서울 숲,NNP,공원\n",
        ),
    ],
)
def test_each_kind_of_list_gives_the_same_words(write, name, text):
    expected = {"1,2-디올": "NNG", "서울 숲": "NNP", "용어": "NNG", "킹받": "VA"}
    for encoding in ("utf-8", "utf-16"):
        path = write(name, text.replace("\n", "\r\n"), encoding)
        assert checked_words(path, str, ()) == expected


def test_what_only_an_analyzers_dictionary_can_hold_is_left_out_and_reported(write):
    path = write("kiwi.dict", "먹,VV\n사겼다\t사귀/VV + 었/EP + 다/EF\n냥\tEF\n책\t명사\n약 # 뜻\n")
    with pytest.warns(KotokWarning, match=r"2 entries .* '사겼다' .*kiwi\.dict, line 2"):
        assert checked_words(path, str, ()) == {"먹": "VV", "약": "NNG", "책": "NNG"}


def test_lines_of_other_analyzers_dictionaries(write):
    lines = [
        "물빛정원 NNP 3.0",
        "킹받 VA-R -2",
        "달빛도서관 달빛 도서관",
        "뚜벅 뚜벅",
        "아이폰 SE 2",
    ]
    lines += ["고마버\t고맙/VA-I + 어/EF\t-5", "마트$\t맛트/NNG"]
    with pytest.warns(KotokWarning, match="2 entries .* the first is '고마버'"):
        words = checked_words(write("words.txt", "\n".join(lines)), str, ())
    nouns = dict.fromkeys(["달빛도서관", "뚜벅 뚜벅", "아이폰 SE 2"], "NNG")
    assert words == {"물빛정원": "NNP", "킹받": "VA", **nouns}


@pytest.mark.parametrize("score", ["", "\t1.0"])
def test_a_word_that_is_also_a_heading_hides_no_word_above_it(write, score):
    words = ["물빛정원", "용어", "별빛마을"]
    path = write("a.csv", "".join(f"{word}{score}\n" for word in words))
    assert set(checked_words(path, str, ())) == set(words)


def test_a_sheet_without_the_glossarys_heading_is_left_out_and_named(tmp_path):
    import openpyxl

    book = openpyxl.Workbook()
    book.active.append(["용어", "뜻"])
    book.active.append(["와파린", "약"])
    book.create_sheet("정보").append(["작성자 홍길동"])
    book.save(tmp_path / "a.xlsx")
    with pytest.warns(KotokWarning, match="sheet 정보 .* left out"):
        assert checked_words(tmp_path / "a.xlsx", str, ()) == {"와파린": "NNG"}


@pytest.mark.parametrize(
    "text", ['["아스피린", "와파린"]', "약품명,성분\n타이레놀,아세트아미노펜\n"]
)
def test_what_is_no_list_of_words_is_refused(write, text):
    with pytest.raises(KotokError, match=r"not a list of words|has several columns"):
        checked_words(write("words.txt", text), str, ())


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("사과\tNGG", "line 2: '사과' has the unknown tag 'NGG'"),
        ("사과\t빨간 과일", "line 2: '사과' has the unknown tag"),
        ("가" * 61, "line 2: .* too long"),
        ("가\u200b나", r"line 2: .* holds U\+200B"),
        ("[CLS]", "line 2: .* is a special token"),
    ],
)
def test_a_bad_entry_is_refused_with_its_line(write, line, message):
    with pytest.raises(KotokError, match=f"words.txt, {message}"):
        kotok.train(SAMPLE, "mecab+bpe-700", user_words=write("words.txt", f"책방\n{line}\n"))


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (DRUG, "words go in a list"),
        ([str(SAMPLE)], "wrap it in pathlib.Path"),
        (["가", None], "index 1: the word is None"),
        ([f"말{number}" for number in range(300)], "300 user words take 600 ids"),
        ([f"말{number}" for number in range(200)], "ask for a size of at least"),
    ],
)
def test_bad_arguments(words, message):
    with pytest.raises(KotokError, match=message):
        kotok.train(SAMPLE, "mecab+bpe-700", user_words=words)


def test_too_large_a_file_is_refused_also_when_compressed(tmp_path):
    (tmp_path / "words.gz").write_bytes(gzip.compress("말\n".encode() * 10**6) * 1000)
    with pytest.raises(KotokError, match="line 1000001: there are over 1,000,000 user words"):
        kotok.train(SAMPLE, "mecab+bpe-700", user_words=tmp_path / "words.gz")


def test_too_long_a_list_is_refused_without_reading_on(monkeypatch):
    monkeypatch.setattr(entries, "MAX_WORDS", 10)
    monkeypatch.setattr("kotok.user_words.argument.MAX_WORDS", 10)
    with pytest.raises(KotokError, match="index 10: there are over 10 user words"):
        kotok.train(SAMPLE, "mecab+bpe-700", user_words=map(str, range(10**12)))
