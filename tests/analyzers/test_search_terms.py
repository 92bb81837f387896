import copy
import hashlib
import pickle
import unicodedata
from concurrent.futures import ThreadPoolExecutor

import pytest
from awkward_text import fragments
from conftest import needs_reference, with_needs
from hypothesis import given
from hypothesis import strategies as st

import kotok
from kotok.analyzers.mecab import MecabAnalyzer, ReferenceMecabAnalyzer
from kotok.analyzers.search_terms import _kinds
from kotok.text.chunks import WHITE_SPACE

USER_WORDS = [
    ("SK하이닉스", "NNP", ["SK", "하이닉스"]),
    ("달빛도서관", "NNP", ["달빛", "도서관"]),
    ("Node.js", "SL"),
    ("킹받", "VA"),
    "갤럭시 S21",
    "㈜한빛",
]
MECAB = kotok.analyzer("mecab")
WITH_WORDS = kotok.analyzer("mecab", user_words=USER_WORDS)
terms = MECAB.search_terms

CODE_PARTS = ["1", "23", "456", "7890", "a", "Bc", "고속도로", "원", "를", "갔다", "漢", "カ", "  "]
code_like = st.lists(st.sampled_from([*CODE_PARTS, *"-_.,/&·+#% \n"]), max_size=12).map("".join)
user_words = st.sampled_from(["sk하이닉스", "달빛도서관", "NODE.JS", "킹받네", "갤럭시 S21"])
texts = st.lists(fragments | code_like | user_words, max_size=12).map("".join)


class InPython(MecabAnalyzer):
    """A subclass has no native twin, so it runs the rules in Python."""


def python_twin(analyzer, kind=InPython):
    twin = kind()
    twin._user_words = analyzer._user_words
    return twin.search_terms


TWINS = [(analyzer.search_terms, python_twin(analyzer)) for analyzer in (MECAB, WITH_WORDS)]

# Users' indexes hold these terms. Never change a row.
PINNED = {
    "고속도로를 달렸다": "고속도로 고속 도로 고 속 도 로 달리다 고속 속도 도로 로를 달렸 렸다",
    "비가 와서 추웠습니다": "비 비 오다 춥다 비가 와서 서추 추웠 웠습",
    "SM-G991N": "sm sm g 991 n g991n smg991n smg g991 991n",
    "1,000원": "원 1000 1000원",
    "3.5% 5 kg": "3.5 3.5% 5 kg kg 5kg",
    "1,23 4,5678": "1 23 4 5678",
    "2023.10.15.": "2023.10.15 2023 10 15",
    "1588-1234 3-5": "1588 1234 3 5 15881234",
    "C++, C#, R&D": "c c++ c c# r d rd",
    "New York": "new new york york",
    "東京タワー": "東京 東 京 タ ワ ー 東京 京タ タワ ワー",
    "😀 ?! ...": "",
    "": "",
}


@pytest.mark.parametrize(("text", "expected"), PINNED.items())
def test_the_terms_of_a_text_never_change(text, expected):
    for find in TWINS[0]:
        assert " ".join(find(text)) == expected


def test_the_terms_of_the_sample_never_change(sample_lines):
    """Never change the digests. The second covers what each character counts as."""
    found = "\n".join(" ".join(terms(line)) for line in sample_lines)
    assert hashlib.sha256(found.encode()).hexdigest()[:16] == "2a8ce29b118e1db6"
    assert hashlib.sha256(_kinds()).hexdigest()[:16] == "9697a9400278afa1"


@given(texts)
def test_the_native_terms_are_those_of_the_python_twin(text):
    for native, in_python in TWINS:
        assert native(text) == in_python(text)


@needs_reference
def test_the_terms_are_the_same_without_the_native_lattice(sample_lines):
    text = "\n".join(sample_lines)
    assert python_twin(MECAB, ReferenceMecabAnalyzer)(text) == terms(text)


@given(texts)
def test_a_term_is_one_field_of_a_line(text):
    for term in WITH_WORDS.search_terms(text):
        assert term and not set(term) & set(WHITE_SPACE)


@pytest.mark.parametrize(
    "spellings",
    [
        ["iPhone을 샀다", "IPHONE을 샀다", "ｉＰｈｏｎｅ을 샀다"],
        ["한국어 검색", unicodedata.normalize("NFD", "한국어 검색"), "한국\u200b어\u3000 검색"],
        ["연구ㆍ과학의 협력", "연구·과학의 협력"],
        ["1,234,000원", "1234000원", "１，２３４，０００원"],
        ["5kg", "5 kg", "5㎏", "5KG"],
        ["아이폰15", "아이폰 15", "아이폰-15"],
        ["RTX4090", "rtx 4090", "RTX-4090"],
        ["樂園", "\uf95c園"],
    ],
)
def test_spellings_of_one_text_have_the_same_terms(spellings):
    first, *others = map(terms, spellings)
    assert first
    assert others == [first] * len(others)


@pytest.mark.parametrize(
    ("query", "passage", "term"),
    [
        ("sm-g991n", "갤럭시(SM-G991N)는", "smg991n"),
        ("SMG991N", "갤럭시(SM-G991N)는", "smg991n"),
        ("G991N", "갤럭시(SM-G991N)는", "g991n"),
        ("SMG991N", "SM-G991N/SM-G996N", "smg991n"),
        ("wifi", "Wi-Fi 비밀번호", "wifi"),
        ("01012345678", "010-1234-5678로 전화", "01012345678"),
        ("2023년", "2023.10.15. 개정", "2023"),
        ("도로", "고속도로에서", "도로"),
        ("춥다", "날씨가 추워서", "춥다"),
        ("삼성 전자", "삼성전자가", "성전"),
        ("개인정보보호법", "개인 정보 보호\n법에 따라", "호법"),
        ("한미", "한·미 정상", "한미"),
        ("民國", "大韓民國의", "民國"),
        ("москва", "Москва에서", "москва"),
        ("हिन्दी", "हिन्दी 수업", "हिन्दी"),
        ("ไทย", "ภาษาไทย", "ไท"),
    ],
)
def test_a_query_shares_a_term_with_its_passage(query, passage, term):
    assert term in terms(query)
    assert term in terms(passage)


@pytest.mark.parametrize(
    ("text", "term"), [("3.5", "35"), ("3-5명", "35"), ("1/2", "12"), ("갔습니다", "니다")]
)
def test_what_would_mislead_is_no_term(text, term):
    assert term not in terms(text)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("달빛도서관에서", {"달빛도서관", "달빛", "도서관"}),
        ("ｓｋ하이닉스는", {"sk하이닉스", "sk", "하이닉스"}),
        ("node.JS로", {"node.js"}),
        ("갤럭시 s21을", {"갤럭시s21", "갤럭시", "s21"}),
        ("진짜 킹받네", {"킹받다"}),
        ("(주)한빛에", {"(주)한빛"}),
    ],
)
def test_a_user_word_and_its_parts_are_terms_in_any_case_and_width(text, expected):
    assert expected <= set(WITH_WORDS.search_terms(text))
    assert not expected <= set(terms(text))


def test_user_words_that_fold_to_nothing_or_grow_too_long_are_passed_over():
    analyzer = kotok.analyzer(
        user_words=["™", "㈜" * 30, ("가\u034f나", "NNG", ["가", "\u034f나"])]
    )
    assert analyzer.search_terms("가나")[:3] == ["가나", "가", "나"]


def test_searching_leaves_the_morphemes_of_user_words_as_they_were():
    analyzer = kotok.analyzer(user_words=[("Node.js", "SL")])
    analyzer.search_terms("Node.js")
    assert analyzer.pos("Node.js") == [("Node.js", "SL")]


@pytest.mark.parametrize("clone", [copy.deepcopy, lambda it: pickle.loads(pickle.dumps(it))])
def test_the_method_can_be_copied_after_use(clone):
    expected = WITH_WORDS.search_terms("달빛도서관에서")
    assert clone(WITH_WORDS.search_terms)("달빛도서관에서") == expected


def test_threads_share_an_analyzer(sample_lines):
    passages = [" ".join(sample_lines[start:]) for start in range(len(sample_lines))]
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(terms, passages)) == list(map(terms, passages))


@pytest.mark.parametrize("unit", ["a-1", "1.", "가", "+", "1,000"])
def test_a_long_text_with_no_spaces_gives_terms_in_proportion(unit):
    text = unit * 20_000
    assert sum(map(len, terms(text))) <= 6 * len(text)


@pytest.mark.parametrize("find", TWINS[0])
def test_a_bad_text_is_refused(find):
    for value in (None, b"abc", ["가"], float("nan")):
        with pytest.raises(kotok.KotokError, match="not a str"):
            find(value)
    with pytest.raises(kotok.KotokError, match=r"lone surrogate .* at position 2;"):
        find("㈜가\ud800")


@pytest.mark.parametrize("name", with_needs(["kiwi", "mecab-stock", "komoran"]))
def test_analyzers_with_sejong_tags_follow_the_same_rules(name):
    found = kotok.analyzer(name).search_terms("SM-G991N을 학교에서 샀습니다")
    assert {"smg991n", "학교", "교에", "사다", "샀습"} <= set(found)
    assert not {"에서", "니다"} & set(found)


@pytest.mark.parametrize("name", ["okt", "kkma", "hannanum"])
def test_analyzers_with_other_tags_refuse(name):
    with pytest.raises(kotok.KotokError, match=f"{name} gives no search terms.* use mecab"):
        kotok.analyzers.BY_NAME[name]().search_terms("학교")


PASSAGES = ["고속도로가 많이 막혔다", "갤럭시 SM-G991N의 배터리", "날씨가 추워서 집에 있었다"]


@pytest.mark.optional
def test_scikit_learn_takes_the_method():
    from sklearn.base import clone
    from sklearn.feature_extraction.text import TfidfVectorizer

    vectorizer = clone(TfidfVectorizer(analyzer=terms))
    matrix = vectorizer.fit_transform(PASSAGES)
    query = pickle.loads(pickle.dumps(vectorizer)).transform(["g991n"])
    assert (matrix @ query.T).argmax() == 1


@pytest.mark.optional
def test_bm25s_takes_the_method():
    import bm25s

    tokenizer = bm25s.tokenization.Tokenizer(splitter=terms, stopwords=None, lower=False)
    index = bm25s.BM25()
    index.index(tokenizer.tokenize(PASSAGES, show_progress=False), show_progress=False)
    query = tokenizer.tokenize(["춥다"], update_vocab=False, show_progress=False)
    assert index.retrieve(query, k=1, show_progress=False).documents[0, 0] == 2
