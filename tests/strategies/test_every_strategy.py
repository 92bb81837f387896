"""Every pre-tokenizer with every model, and every normalizer, against the five promises."""

import pickle
import unicodedata

import pytest
from conftest import SAMPLE, marks_for, train_small
from promises import check_promises

import kotok
from kotok import learners, normalizers, pre_tokenizers
from kotok.own_tokenizer import to_bytes

CORPUS = SAMPLE.read_text(encoding="utf-8").splitlines()[:8]
TEXTS = [
    "",
    "   ",
    "  첫째  줄\r\n\t둘째 줄 ",
    "추워서 걸었다 되어서 보았다",
    "가방\x00나라 \x03 맛있다🍜 또 올게\uffff",
    "웃겨ㅋㅋㅋㅋㅋ ㅠㅠ 각 가ㄱ 가뷁나 \u1112\u119e\u11ab글 하\u11ab",
    unicodedata.normalize("NFD", "서울 간다 café"),
    "[CLS] <unk> <0x41> ▁ ▃ ##다 a/b+c\u200b\u2800\xa0끝",
    'Dr. Kim said "it\'s ＧＰＴ-4"... 2024년 ㈜한글 #맛집은',
]

MODELS = [*(f"+{name}" for name in learners.BY_NAME), ""]
NORMALIZERS = [*normalizers.BY_NAME, "jamo-content", "none+jamo", "nfkc+lower+repeats+jamo"]
STRATEGIES = [
    pytest.param(f"{name}{model}", marks=marks_for(name))
    for name in pre_tokenizers.BY_NAME
    for model in MODELS
] + [f"{normalizer}+mecab+bpe" for normalizer in NORMALIZERS]


@pytest.mark.parametrize("strategy", STRATEGIES)
def test_the_promises_hold(strategy, tmp_path):
    tok = train_small(CORPUS, f"{strategy}-520", threads=1)
    ids = [check_promises(tok, text) for text in TEXTS]
    assert ids[0] == []
    with pytest.raises(kotok.KotokError, match="at position 2;"):
        tok.encode("좋아\ud83d요")

    tok.save(tmp_path / "tok.json")
    assert kotok.load(tmp_path / "tok.json").encode_batch(TEXTS, threads=2) == ids
    assert pickle.loads(pickle.dumps(tok)).encode(TEXTS[3]) == ids[3]

    again = train_small(reversed(CORPUS), f"{strategy}-520", threads=2)
    assert to_bytes(again) == (tmp_path / "tok.json").read_bytes()


@pytest.mark.parametrize(
    ("strategy", "options", "pieces"),
    [
        ("jamo", {"spaces": "token"}, " ".join(unicodedata.normalize("NFD", "나랑▃쇼핑하자."))),
        ("syllable", {"spaces": "token"}, "나 랑 ▃ 쇼 핑 하 자 ."),
        ("mecab-stock", {"spaces": "token"}, "나 랑 ▃ 쇼핑 하 자 ."),
        ("eojeol+bpe", {}, "▁나랑 ▁쇼핑하자 ."),
        ("mecab-stock+bpe", {"spaces": "token"}, "나 랑 ▃ 쇼핑 하 자 ."),
        ("moses", {}, "▁나랑 ▁쇼핑하자 ."),
    ],
)
def test_the_six_strategies_of_park_et_al(strategy, options, pieces):
    tok = train_small(["나랑 쇼핑하자."] * 2, f"{strategy}-1k", byte_fallback=False, **options)
    assert tok.tokenize("나랑 쇼핑하자.") == pieces.split()
    assert tok.decode(tok.encode("나랑  쇼핑하자.")) == "나랑  쇼핑하자."
