"""Inputs that break other Korean tokenizers, on every stage that they can reach.

The cases of saving beside a qwen2 model are in test_export.py and test_export_analyzer.py.
"""

import functools
import pickle
import unicodedata

import pytest
from conftest import SAMPLE, python, train_small, trained, with_needs
from promises import check_promises

import kotok
from kotok import learners, pre_tokenizers
from kotok.own_tokenizer import parts_of
from kotok.text.chunks import CHUNK_CHARS
from kotok.tokenizer import codec_of

LINES = [*SAMPLE.read_text(encoding="utf-8").splitlines()[:6], "가나다 비가 온다"]
ANALYZERS = ("mecab", "mecab-stock", "kiwi", "okt", "komoran", "kkma", "hannanum")
PRE_TOKENIZERS = with_needs(pre_tokenizers.BY_NAME)
OTHERS = [
    *(f"mecab+{model}" for model in learners.BY_NAME if model != "bpe"),
    *("none+mecab+bpe", "jamo+mecab+bpe", "jamo-content+mecab+bpe", "nfd+eojeol+bpe", "jamo"),
    *("standalone mecab+bpe", "standalone mecab-nouns+bpe", "standalone jamo+mecab+bpe"),
]


@functools.cache
def small(name):
    if name.startswith("standalone "):
        return small(name.split()[1]).standalone()
    if name in pre_tokenizers.BY_NAME:
        return train_small(LINES, f"{name}+bpe-600")
    return train_small(LINES, f"{name}-600")


@pytest.fixture(params=[*PRE_TOKENIZERS, *OTHERS])
def tok(request):
    return small(request.param)


def streamed(tok, ids):
    stream = tok.decode_stream()
    return [*map(stream.push, ids), stream.finish()]


@pytest.mark.parametrize(
    "text",
    [
        "  첫째  줄\r\n\t둘째 줄 ",
        "추워서 걸었다",
        "되어서 보았다",
        "가방\x00나라 \x03",
        "맛있다🍜 또 올게",
        "",
        "   ",
        "웃겨ㅋㅋ ㅠㅠ",
        "가뷁나",
        "각 가ㄱ",
        "대박이다ㅋㅋㅋㅋ",
    ],
)
def test_the_text_comes_back_and_offsets_index_it(tok, text):
    ids = check_promises(tok, text)
    assert tok.decode(ids) == "".join(streamed(tok, ids)) == text
    assert bool(ids) == bool(text)


def test_a_lone_surrogate_is_reported_by_every_method(tok, tmp_path):
    bad = "좋아\ud83d요"
    for method in (
        tok.encode,
        tok.tokenize,
        tok.align,
        tok.normalize,
        lambda text: tok.encode_batch(["가", text]),
        lambda text: tok.model_input([text]),
        lambda text: tok.model_input([text], offsets=True),
        lambda text: kotok.pack([text], tok, tmp_path),
        lambda text: tok.agreement([text], tok),
    ):
        with pytest.raises(kotok.KotokError, match="at position 2"):
            method(bad)


@pytest.mark.parametrize("name", with_needs(ANALYZERS))
def test_an_analyzer_takes_any_text_but_a_lone_surrogate(name):
    analyzer = kotok.analyzer(name)
    assert analyzer.morphs("") == analyzer.morphs("   ") == []
    assert "🍜" in "".join(analyzer.morphs("맛있다🍜 또 올게"))
    assert "학교" in analyzer.nouns("가방\x00 \x03 학교에서")
    for call in (analyzer.morphs, analyzer.sentences, lambda bad: kotok.train([bad], f"{name}-1k")):
        with pytest.raises(kotok.KotokError, match="at position 2"):
            call("좋아\ud83d요")


@pytest.mark.parametrize("name", ["mecab", "mecab-nouns", "mecab+unigram", "standalone mecab+bpe"])
@pytest.mark.parametrize("text", ["사과" * 40_000, "a" * 20_000], ids=["사과", "a"])
def test_a_long_run_comes_back(name, text):
    assert small(name).decode(small(name).align(text).ids) == text


def test_no_analyzer_sees_a_long_run_at_once(monkeypatch):
    """Chunks keep an analyzer's time linear. benchmarks/speed.py has the times."""
    seen = []
    tok = small("mecab-stock")
    monkeypatch.setattr(
        type(parts_of(tok).pre_tokenizer), "cuts", lambda _, chunk: seen.append(chunk) or ()
    )
    tok.encode("사과" * 40_000)
    assert (sum(map(len, seen)), max(map(len, seen))) == (80_000, CHUNK_CHARS)


@pytest.mark.parametrize("name", with_needs([*ANALYZERS, "mecab-nouns"]))
def test_the_text_after_nul_is_analyzed(name):
    assert codec_of(small(name)).pre_tokenizer_engine.split("가방\x00 학교에서")[-1] == "에서"


def test_user_words_survive_saving_and_another_process(tmp_path):
    tok = train_small(["한국은행장도 비가 온다"], "mecab+bpe-1k", user_words=["한국은행장"])
    tok.save(tmp_path / "tok.json")
    (tmp_path / "tok.pickle").write_bytes(pickle.dumps(tok))
    program = """
        import pickle, kotok
        for tok in kotok.load("tok.json"), pickle.load(open("tok.pickle", "rb")):
            print(tok.encode("한국은행장도 비가 온다"))
    """
    expected = str(tok.encode("한국은행장도 비가 온다"))
    assert python(program, cwd=tmp_path).stdout.splitlines() == [expected] * 2


@pytest.mark.parametrize("name", [case for case in PRE_TOKENIZERS if case.values != ("byte",)])
def test_a_user_word_is_one_token_and_cuts_no_other_word(name):
    corpus = [
        "그 한국은행장도 좋다",
        "하나가 남았다",
        "나가 봐",
        "아토르바스타틴 또 아토르바스타틴",
    ]
    tok = train_small(
        corpus * 2, f"{name}+bpe-1k", user_words=["한국은행장", "나가", "아토르바스타틴"]
    )
    assert "▁한국은행장" in tok.tokenize(corpus[0])
    assert "나가" not in tok.tokenize(corpus[1])
    assert [piece.lstrip("▁") for piece in tok.tokenize(corpus[3])].count("아토르바스타틴") == 2


def test_decomposed_text_has_the_ids_of_the_composed(tok):
    text = unicodedata.normalize("NFD", "서울 간다")
    check_promises(tok, text)
    encoding = tok.align(text)
    tokens = zip(encoding.offsets, encoding.word_ids, strict=True)
    first = [span for span, word_id in tokens if word_id == 0]
    assert (first[0][0], first[-1][1]) == (0, 5)
    normalizes = not repr(tok).startswith("<kotok.Tokenizer none+")
    assert (encoding.ids == tok.encode("서울 간다")) == normalizes


@pytest.mark.parametrize("name", ["mecab+bpe-32k", "mecab-32k", "mecab-nouns+bpe-32k", "jamo-500"])
def test_an_unknown_syllable_does_not_swallow_an_entity(name):
    names = ["O", "B-LC", "I-LC"]
    batch = trained(name).model_input(["부산에서뷁뛟 왔다"], offsets=True)
    labels, misfits = batch.bio_labels([[(0, 2, "LC")]], names)
    assert (batch.bio_spans(labels, names), misfits) == ([[(0, 2, "LC")]], [])


def test_a_stream_holds_back_until_the_syllable_is_whole(tok):
    assert [part for part in streamed(tok, tok.encode("꽃")) if part] == ["꽃"]


def test_a_final_consonant_is_not_a_typed_one(tok):
    assert tok.encode("각") != tok.encode("가ㄱ")


@pytest.mark.parametrize("name", ["mecab", "mecab-nouns", "eojeol", "jamo+mecab"])
def test_only_the_run_is_shortened(name):
    tok = train_small(LINES, f"repeats+{name}+bpe-600")
    assert tok.decode(check_promises(tok, "대박이다ㅋㅋㅋㅋ")) == "대박이다ㅋㅋㅋ"
