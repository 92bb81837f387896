"""Nothing is memorised, and `forbid` and `digits` hold, with every learner."""

import json
import random
import unicodedata

import pytest
from conftest import SAMPLE, SAMPLE_TWICE
from hypothesis import given, settings
from hypothesis import strategies as st
from promises import check_promises

import kotok
from kotok import Corpus, KotokError, KotokWarning
from kotok.corpus import Reader
from kotok.own_tokenizer import parts_of, to_bytes
from kotok.training.steering import checked_steering, piece_texts

pytestmark = pytest.mark.filterwarnings("ignore:the corpus is too small")

STRATEGIES = [
    *(f"eojeol{model}" for model in ("+bpe", "+bbpe", "+unigram", "+wordpiece", "")),
    *("gpt+morphbpe", "gpt-phrases+morphbpe", "eojeol+morphbpe"),
    *("mecab-nouns+bpe", "sentence+bpe", "regex+bpe", "jamo+mecab+bpe", "nfd+eojeol+bbpe"),
]
every_strategy = pytest.mark.parametrize("strategy", STRATEGIES)

SECRET_LINE = "계좌 110482937561 비밀키 zqxjkvwpfg 뷁똠쀍"
words = st.text("가가나학교ab12", min_size=1, max_size=7)
corpora = st.lists(st.lists(words, min_size=1, max_size=4).map(" ".join), min_size=1, max_size=12)


def learned_texts(tok):
    """The pieces other than white space. A part of a character is U+FFFD."""
    return [piece for piece in piece_texts(parts_of(tok).model) if not piece.isspace()]


def composed(tok):
    return [unicodedata.normalize("NFC", piece) for piece in learned_texts(tok)]


@every_strategy
@settings(max_examples=1 + settings().max_examples // 15)
@given(
    corpus=corpora,
    forbid=st.lists(st.text("가나학ab1", min_size=1, max_size=3), max_size=3),
    digits=st.none() | st.integers(1, 3),
    min_count=st.integers(1, 3),
    weight=st.integers(1, 4),
)
def test_no_piece_breaks_a_rule(strategy, corpus, forbid, digits, min_count, weight):
    corpus += corpus[::2]
    options = {"forbid": forbid, "digits": digits, "min_count": min_count}
    tok = kotok.train(Corpus(corpus, weight=weight), f"{strategy}-600", **options)
    for piece in composed(tok):
        assert not any(string in piece for string in forbid)
        assert sum(map(str.isdigit, piece)) <= (digits or len(piece))
    model, text = parts_of(tok).model, "".join(f" {line}\n" for line in corpus)
    if parts_of(tok).normalizer.decomposer:
        text = unicodedata.normalize("NFD", text)
    for piece, data in zip(model.pieces, model.piece_bytes(), strict=True):
        if not piece.isspace():
            occurrences = text.encode().count(data)
            assert occurrences >= min(2, len(piece))
            assert occurrences * weight >= min_count
    check_promises(tok, " ".join([*corpus[:2], *forbid]))


@every_strategy
@pytest.mark.parametrize("weight", [1, 5])
def test_a_line_seen_once_leaves_no_piece(strategy, weight):
    corpus = [SAMPLE, Corpus([SECRET_LINE, "진료 기록", "진료 기록"], weight=weight)]
    with pytest.warns(KotokWarning, match="too small .* seen once, so add text"):
        tok = kotok.train(corpus, f"{strategy}-9k")
    parts = ("1104", "4829", "9375", "zq", "kv", "fg", "뷁똠", "똠쀍")
    assert [piece for piece in composed(tok) if any(part in piece for part in parts)] == []
    assert any("진료" in piece for piece in composed(tok))


def test_a_character_seen_once_keeps_its_piece_so_that_it_is_not_lost():
    for strategy in ("eojeol+bpe-1k", "syllable-1k"):
        tok = kotok.train(["뷁 가뷀"], strategy, byte_fallback=False)
        assert tok.decode(tok.encode("뷁 가뷀")) == "뷁 가뷀"
    assert "뷀" not in kotok.train(["가 가뷀"], "eojeol+bpe-1k", min_count=2)


@every_strategy
def test_the_freed_ids_go_to_other_pieces(strategy):
    numbers = random.Random(0).choices(range(1000, 1060), k=600)
    corpus = [*SAMPLE_TWICE, *map(str, numbers), *["홍길동 학교"] * 30]
    size = 700 if "+" in strategy else 500
    assert any("홍길동" in piece for piece in composed(kotok.train(corpus, f"{strategy}-9k")))
    tok = kotok.train(corpus, f"{strategy}-{size}", forbid=["▁홍길동", "학교"], digits=1)
    assert tok.vocab_size == size
    assert not any("학교" in piece or "홍길동" in piece for piece in composed(tok))
    assert len(tok.encode("1042")) >= 4


@pytest.mark.parametrize("model", ["bpe", "bbpe", "unigram", "wordpiece", "morphbpe"])
def test_not_even_the_parts_of_a_forbidden_key_are_learned(model):
    tok = kotok.train(["키는 zqxjkvwpfg 이다"] * 9, f"eojeol+{model}-1k", forbid=["zqxjkvwpfg"])
    assert len(tok.encode("zqxjkvwpfg")) >= 10


@pytest.mark.parametrize(
    ("normalizer", "text", "string"),
    [
        ("nfc", "홍길동", unicodedata.normalize("NFD", "홍길동")),
        ("none", unicodedata.normalize("NFD", "홍길동"), "홍길동"),
        ("lower", "acme", "ACME"),
        ("nfkc", "acme", "ａｃｍｅ"),
        ("jamo-content", "학교에서", "에서"),
    ],
)
def test_a_string_is_forbidden_as_the_model_sees_it(normalizer, text, string):
    strategy = f"{normalizer}+mecab+bpe-1k"
    free, steered = (kotok.train([text] * 9, strategy, forbid=one) for one in ([], [string]))
    assert len(steered.encode(text)) > len(free.encode(text))


def test_a_forbidden_character_is_encoded_as_bytes():
    tok = kotok.train(["가놈 놈"] * 9, "eojeol+bpe-1k", forbid=["놈"])
    assert tok.tokenize("가놈") == ["▁가", "<0xEB>", "<0x86>", "<0x88>"]


def test_the_file_records_the_rules_but_not_the_strings():
    def train(forbid):
        return kotok.train(["홍길동 고객"] * 9, "jamo+mecab+bpe-1k", forbid=forbid, digits=2)

    data = to_bytes(tok := train(["홍길동", "sk-live-1"]))
    assert data == to_bytes(train(iter(["sk-live-1", " 홍길동\n"])))
    for string in ("홍길동", unicodedata.normalize("NFD", "홍길동"), "sk-live"):
        assert string not in data.decode()
    record = json.loads(data)["training"]
    assert record["digits"] == 2
    later = checked_steering().rules(parts_of(tok).normalizer, Reader(["가"]), record)
    pieces = ["sk-live-1", unicodedata.normalize("NFD", " 홍길동은"), "123", "sk-live-2", "12"]
    assert list(filter(later.allows, pieces)) == ["sk-live-2", "12"]
    with pytest.raises(KotokError, match="record of forbid or digits was edited"):
        checked_steering().rules(parts_of(tok).normalizer, Reader(["가"]), {"forbid": ["가"]})


def test_what_is_not_learned_is_reported():
    with pytest.raises(KotokError, match="user word '홍길동전' holds a forbidden string"):
        kotok.train(SAMPLE, "mecab+bpe-700", user_words=["홍길동전"], forbid=["길동"])
    with pytest.warns(KotokWarning, match=r"1 of the special tokens, which stay .*\[MASK\]"):
        kotok.train(SAMPLE, "mecab+bpe-700", forbid=["ASK"])
    tok = kotok.train(["코로나19 검사"] * 2, "mecab+bpe-700", user_words=["코로나19"], digits=1)
    assert tok.tokenize("코로나19") == ["▁코로나19"]


@pytest.mark.parametrize(("option", "value"), [("forbid", ["2024"]), ("digits", 3)])
def test_a_users_learner_follows_the_rules_or_is_refused(option, value, own_registry):
    @kotok.register
    class Careless(kotok.learners.Learner):
        name = "care_less"

        def learn(self, unit_counts, constraints):
            return kotok.models.WholeUnits(list(unit_counts))

    @kotok.register
    class Careful(kotok.learners.Learner):
        name = "care_ful"

        def learn(self, unit_counts, constraints):
            return kotok.models.WholeUnits(list(constraints.allowed_pieces(unit_counts)))

    with pytest.raises(KotokError, match=f"care_less does not follow {option}"):
        kotok.train(["2024 봄"], "eojeol+care_less-1k", **{option: value})
    assert learned_texts(kotok.train(["2024 봄"], "eojeol+care_ful-1k", **{option: value})) == [
        " 봄"
    ]


def test_digits_works_with_any_pattern_of_regex():
    for options in ({"digits": 2}, {"digits": 2, "pattern": r"\S+"}):
        tok = kotok.train(["2024"] * 9, "regex+bpe-1k", **options)
        assert max(len(piece.strip()) for piece in learned_texts(tok)) == 2


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"forbid": "홍길동"}, "no file of forbidden strings '홍길동'.* strings go in a list"),
        ({"forbid": 7}, "forbid is 7; give a list of strings, or a path"),
        ({"forbid": ["가", None]}, "at index 1 is None"),
        ({"forbid": ["▁"]}, "give a string that is not blank"),
        ({"forbid": ["\ud800"]}, "lone surrogate"),
        ({"forbid": ["<0xEA><0xB0>"]}, "write whole characters"),
        ({"forbid": [str(SAMPLE)]}, "wrap it in pathlib.Path"),
        ({"digits": 0}, "digits is 0; give a whole number from 1"),
        ({"digits": True}, "digits is True"),
    ],
)
def test_bad_rules_get_cause_and_cure(options, message):
    with pytest.raises(KotokError, match=message):
        kotok.train(SAMPLE, "mecab+bpe-700", **options)


def test_the_command_reads_lists_and_spares_them(command, write, tmp_path):
    first, second = write("a.txt", "학교\r\n", "utf-16"), write("b.txt", "친구\n")
    words = ["train", SAMPLE, "-s", "mecab+bpe-700", "--forbid", first, "--forbid", second]
    assert command(*words, "--digits", 1, "-o", tmp_path / "t.json")[0] == 0
    tok = kotok.train(SAMPLE, "mecab+bpe-700", forbid=[first, "친구"], digits=1)
    assert (tmp_path / "t.json").read_bytes() == to_bytes(tok)
    assert "a list of forbidden strings" in command(*words, "-o", second)[2]
    with pytest.raises(KotokError, match="a list of forbidden strings"):
        tok.save(first)


def test_count_warns_that_it_does_not_keep_weights(tmp_path):
    with pytest.warns(kotok.KotokWarning, match="a string seen once looks frequent"):
        kotok.count(kotok.Corpus(["계좌 110482957361"], weight=3), "mecab", tmp_path / "a.counts")
