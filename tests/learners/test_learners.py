"""The learners on textbook cases, and the options of training."""

import warnings
from collections import Counter
from fractions import Fraction
from itertools import pairwise

import pytest
from conftest import SAMPLE, SAMPLE_TWICE, train_small, trained
from hypothesis import given
from hypothesis import strategies as st

import kotok
from kotok import KotokError, KotokWarning
from kotok.learners import BpeLearner, WholeUnitLearner, WordPieceLearner, wordpiece
from kotok.learners.piece_rules import PieceRules
from kotok.own_tokenizer import parts_of

TEXTBOOK = {"low": 5, "lower": 2, "newest": 6, "widest": 3}
SUBWORD_MODELS = ["bpe", "unigram", "wordpiece"]


@pytest.mark.parametrize("space", ["", " "])
def test_the_first_merges_of_the_textbook(space):
    counts = {space + word: count for word, count in TEXTBOOK.items()}
    assert BpeLearner(1000).learn(counts).learned_pieces[0] in ("es", "st")
    assert WordPieceLearner(1000).learn(counts).learned_pieces[0] == "id"


def test_bpe_learns_a_word_from_its_start():
    model = BpeLearner(1000).learn({" 책방": 3, " 책": 1})
    assert model.learned_pieces[:2] == (" 책", " 책방")
    tok = train_small(["책방 책방 책방 책"])
    first = 7 + 256 + 22 + len("책방")
    assert [tok.id_to_piece(first), tok.id_to_piece(first + 1)] == ["▁책", "▁책방"]


every_learner = pytest.mark.parametrize(
    "learner", [*kotok.learners.BY_NAME.values(), WholeUnitLearner]
)


@every_learner
@pytest.mark.parametrize(
    ("counts", "message"),
    [
        ({"ab": 1.5}, "the count of 'ab' is 1.5; give a whole number"),
        ({"a": 1, "ab": 0}, "the count of 'ab' is 0;"),
        ({"ab": "2"}, "the count of 'ab' is '2';"),
        ({"ab": 2**64}, "the count of 'ab' is 1844"),
        ({"a\tb": 2}, r"'a\\tb' is not a unit; .* no white space"),
        ({"a b": 2}, "'a b' is not a unit"),
        ({"a\ud83d": 2}, "is not a unit"),
        ({"": 2}, "'' is not a unit"),
        ({("a", "b"): 2}, r"\('a', 'b'\) is not a unit"),
        (["ab"], "give a dict from each unit to its count"),
    ],
)
def test_bad_counts_get_cause_and_cure(learner, counts, message):
    with pytest.raises(KotokError, match=message):
        learner(1000).learn(counts)


@every_learner
def test_a_mark_in_place_of_a_space_gets_a_warning(learner):
    with pytest.warns(KotokWarning, match="the ▁ of '▁책방' is read as text.* a space"):
        learner(1000).learn({"▁책방": 3, "▁책": 1})
    assert " 책방" in learner(1000).learn({" 책방": 30, "▁책": 1}).pieces


@pytest.mark.parametrize("spaces", ["fold", "token"])
def test_a_corpus_may_hold_the_mark(spaces):
    tok = train_small(["\t▁책방\t▁책방"], spaces=spaces)
    assert tok.tokenize("▁책방")[-4:] == ["<0xE2>", "<0x96>", "<0x81>", "책방"]


def wordpiece_by_the_book(word_counts, floors, min_count=1):
    """Count everything again for each merge."""
    words = [(list(word), count) for word, count in word_counts.items()]
    learned, rules = {}, PieceRules(min_count)
    for floor in floors:
        while True:
            symbols, pairs = Counter(), Counter()
            for word, count in words:
                symbols.update(word * count)
                pairs.update(list(pairwise(word)) * count)
            ranked = [
                (-Fraction(count, symbols[left] * symbols[right]), -count, left, right)
                for (left, right), count in pairs.items()
                if count >= floor and rules.is_frequent_pair(count, left == right)
            ]
            if not ranked:
                break
            *_, left, right = min(ranked)
            learned[left + right] = None
            for word, _ in words:
                for at in range(len(word)):
                    if word[at : at + 2] == [left, right]:
                        word[at : at + 2] = [left + right]
    return tuple(learned)


word_counts = st.dictionaries(
    st.text("aabc", min_size=1, max_size=9), st.integers(1, 9), min_size=1
)


@given(word_counts, st.integers(1, 4))
def test_wordpiece_follows_the_likelihood_score(counts, min_count):
    learned = WordPieceLearner(1000, min_count=min_count).learn(counts).learned_pieces
    assert learned == wordpiece_by_the_book(counts, [min_count], min_count)


def test_wordpiece_takes_frequent_pairs_first_on_a_large_corpus(monkeypatch):
    monkeypatch.setattr(wordpiece, "_FIRST_ROUND_PAIRS", 4)
    counts = {**TEXTBOOK, "zq": 2}
    # The four most frequent pairs are es, st (9), we (8) and lo or ow (7).
    expected = wordpiece_by_the_book(counts, [7, 5, 3, 2, 1])
    assert WordPieceLearner(1000).learn(counts).learned_pieces == expected
    assert expected[0] == "lo"
    assert WordPieceLearner(1000, frequent_first=False).learn(counts).learned_pieces[0] == "zq"


def test_whole_units_are_the_most_frequent_and_the_rest_vote_for_their_characters():
    counts = {"학교": 5, "바다": 3, "가나": 2, "가방": 2}
    assert WholeUnitLearner(256 + 22 + 2).learn(counts).pieces[22:] == ("학교", "가")
    corpus = [unit for unit, count in counts.items() for _ in range(count)]
    tok = kotok.train(corpus, "eojeol-31", byte_fallback=False)
    encoding = tok.align("학교 가나 바다")
    assert encoding.pieces == ["▁학교", "[UNK]", "▁바다"]
    assert encoding.offsets == [(0, 2), (2, 5), (5, 8)]


def test_bbpe_shows_characters_where_it_can():
    tok = train_small(["가 각 a"] * 2, "eojeol+bbpe-1k")
    assert tok.tokenize("가 간!") == ["▁가", "▁<0xEA><0xB0>", "<0x84>", "!"]
    assert tok.align("가 간!").offsets == [(0, 1), (1, 3), (2, 3), (3, 4)]


@pytest.mark.parametrize("model", ["", "+bpe"])
def test_byte_has_nothing_to_learn_and_says_so(model):
    with pytest.warns(kotok.KotokWarning, match=r"ask for byte-263, or .* eojeol\+bbpe"):
        tok = kotok.train(SAMPLE, f"byte{model}-1k", spaces="token")
    assert tok.encode("a 가") == [7 + byte for byte in "a 가".encode()]


@pytest.mark.parametrize("model", ["+bpe", "+unigram", "+wordpiece", "+bbpe", ""])
def test_no_piece_is_rarer_than_the_minimum_count(model):
    corpus = ["school"] * 30 + ["ocean"] * 29
    assert "▁ocean" in train_small(corpus, f"eojeol{model}-1k")
    tok = train_small(corpus, f"eojeol{model}-1k", min_count=30)
    assert "▁school" in tok
    assert all(piece in " school" for piece in parts_of(tok).model.learned_pieces)


@pytest.mark.parametrize("model", SUBWORD_MODELS)
def test_character_coverage(model):
    corpus = ["가"] * 90 + ["나"] * 9 + ["다"]
    for coverage, kept in [(0.9, "가"), (0.95, "가나"), (1, "가나다")]:
        tok = train_small(corpus, f"eojeol+{model}-16k", character_coverage=coverage)
        assert "".join(char for char in "가나다" if char in tok) == kept


@pytest.mark.parametrize("model", SUBWORD_MODELS)
def test_without_byte_fallback_each_unknown_character_is_one_token(model):
    tok = kotok.train(["가나다"], f"eojeol+{model}-32", byte_fallback=False)
    encoding = tok.align("가뷁🍜나")
    assert encoding.pieces == ["▁", "가", "[UNK]", "[UNK]", "나"]
    assert encoding.offsets == [(0, 0), (0, 1), (1, 2), (2, 3), (3, 4)]
    assert tok.decode(encoding.ids) == "가\ufffd\ufffd나"
    assert tok.decode(encoding.ids, keep_special=True) == "가[UNK][UNK]나"
    assert "<0x00>" not in tok


def test_an_unknown_token_is_added_if_there_is_none_and_reserved_ids_follow():
    options = {"special_tokens": ["<s>"], "byte_fallback": False, "reserved": 2}
    tok = kotok.train(SAMPLE_TWICE, "mecab+bpe-500", **options)
    assert tok.special_tokens == ("<s>", "<unk>", "[unused0]", "[unused1]")
    assert tok.vocab_size == 500
    assert tok.encode("뷁", eos="[unused1]")[-2:] == [1, 3]
    assert 2 not in tok.encode("[unused0]")


def test_each_space_is_a_token_and_a_literal_mark_is_not():
    tok = train_small(["가   나 ▃ ▁"] * 9, spaces="token")
    assert tok.tokenize(" 가   나") == ["▃", "가", "▃", "▃", "▃", "나"]
    assert tok.tokenize("▃") == ["<0xE2>", "<0x96>", "<0x83>"]


@pytest.mark.parametrize("model", ["bpe", "bbpe", "wordpiece"])
def test_a_shrunk_tokenizer_is_the_one_trained_at_that_size(model, sample_lines, tmp_path):
    large, small = trained(f"mecab+{model}-800"), trained(f"mecab+{model}-650")
    large.shrink(650).save(tmp_path / "tok.json")
    shrunk = kotok.load(tmp_path / "tok.json")
    assert shrunk.encode_batch(sample_lines) == small.encode_batch(sample_lines)
    assert [shrunk.id_to_piece(i) for i in range(650)] == [large.id_to_piece(i) for i in range(650)]
    assert (shrunk.vocab_size, large.vocab_size) == (650, 800)


def test_shrinking_stops_at_the_alphabet():
    tok = train_small(["가나다"])
    assert tok.shrink(288).tokenize("가나") == ["▁", "가", "나"]
    for size in (287, 1000, "8k"):
        with pytest.raises(KotokError, match=f"from 288 up to {tok.vocab_size}"):
            tok.shrink(size)
    with pytest.raises(KotokError, match="cannot be cut; train the smaller size"):
        trained("mecab+unigram-680").shrink(650)


@pytest.mark.parametrize(
    ("strategy", "options", "message"),
    [
        ("mecab+bbpe", {"byte_fallback": False}, "bbpe is made of bytes.*: bpe, unigram"),
        ("byte", {"byte_fallback": False}, "byte is made of bytes"),
        ("mecab+bbpe", {"special_tokens": ["|"]}, "is a piece of bbpe"),
        ("mecab+bbpe", {"character_coverage": 1}, "bbpe takes no .* use: bpe, unigram, wordpiece"),
        ("mecab", {"character_coverage": 1}, "whole-unit vocabulary takes no character_coverage"),
        ("mecab+bpe", {"pattern": "a"}, "mecab takes no pattern; leave it out, or use: regex"),
        ("mecab+bpe", {"dictionary": "."}, "or use: mecab-stock"),
        ("mecab+bpe", {"character_coverage": 99.95}, "give a number from 0.5 to 1"),
        ("mecab+bpe", {"min_count": 0}, "min_count is 0"),
        ("mecab+bpe", {"reserved": -1}, "reserved is -1"),
        ("mecab+bpe", {"reserved": 2000}, "ask for a size of at least"),
        ("mecab+bpe", {"spaces": "tokens"}, "choose from: fold, token"),
        ("mecab+bpe", {"byte_fallback": "no"}, "give True or False"),
        ("regex+bpe", {"pattern": "("}, "is not valid"),
    ],
)
def test_options_that_make_no_sense_are_refused(strategy, options, message):
    with pytest.raises(KotokError, match=message):
        kotok.train(SAMPLE, f"{strategy}-1k", **options)


@pytest.mark.parametrize("strategy", ["jamo-200", "jamo+eojeol+bpe-200"])
def test_a_size_with_no_room_for_the_bytes_offers_to_leave_them_out(strategy):
    with pytest.raises(KotokError, match=r"at least \d+, or .*--no-byte-fallback"):
        kotok.train(SAMPLE, strategy)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", KotokWarning)  # the sample has fewer than 200 jamo
        assert kotok.train(SAMPLE, strategy, byte_fallback=False).vocab_size <= 200


@pytest.mark.parametrize("strategy", ["jamo-20", "eojeol+bpe-200", "eojeol+bbpe-200"])
def test_leaving_out_the_bytes_is_not_offered_where_it_cannot_help(strategy):
    with pytest.raises(KotokError, match=r"ask for a size of at least \d+$"):
        kotok.train(SAMPLE, strategy)
