"""Training from a strategy or a pipeline, and the errors for bad arguments."""

import pytest
from conftest import SAMPLE, train_small, trained

import kotok
from kotok import KotokError, KotokWarning
from kotok.learners import BpeLearner, UnigramLearner, unigram
from kotok.learners.piece_rules import NO_RULES
from kotok.normalizers import NFC
from kotok.pre_tokenizers import Mecab


@pytest.mark.parametrize("strategy", ["mecab+bpe-700", "eojeol+bpe-700", "mecab+unigram-680"])
def test_the_size_counts_all_ids(strategy):
    assert trained(strategy).vocab_size == int(strategy.rpartition("-")[2])


def test_every_way_to_give_a_corpus_gives_the_same_bytes(small, sample_lines, saved_bytes):
    with SAMPLE.open(encoding="utf-8") as lines_with_ends:
        for corpus in (str(SAMPLE), [SAMPLE], sample_lines, iter(sample_lines), lines_with_ends):
            assert saved_bytes(kotok.train(corpus, "mecab+bpe-700")) == saved_bytes(small)


def test_a_pipeline_gives_what_its_name_gives(small, saved_bytes):
    pipeline = kotok.Pipeline(NFC(), Mecab(), BpeLearner(700))
    assert saved_bytes(pipeline.train(SAMPLE)) == saved_bytes(small)


@pytest.mark.parametrize("strategy", ["mecab+bpe-700", "mecab+unigram-680"])
def test_threads_and_batches_do_not_change_the_bytes(
    strategy, sample_lines, saved_bytes, monkeypatch
):
    expected = saved_bytes(kotok.train(sample_lines * 100, strategy, threads=1))
    monkeypatch.setattr("kotok.training.counting.run._NATIVE_BATCH_CHARS", 30_000)
    assert saved_bytes(kotok.train(sample_lines * 100, strategy, threads=5)) == expected


def test_mecab_keeps_a_frequent_particle_apart_and_eojeol_does_not():
    corpus = ["학교에서 만났다"] * 50
    assert train_small(corpus, "mecab+bpe-1k").tokenize("학교에서") == ["▁학교", "에서"]
    assert train_small(corpus, "eojeol+bpe-1k").tokenize("학교에서") == ["▁학교에서"]


def test_large_vocabularies_keep_rare_everyday_hangul():
    counts = {"가": 1_000_000, "봬": 1, "ㅢ": 1, "뷁": 1, "漢": 1}
    assert BpeLearner(8_000).learn(counts).pieces[22:] == ("가",)
    assert BpeLearner(16_000).learn(counts).pieces[22:] == ("가", "ㅢ", "봬")


def test_unigram_learns_a_frequent_unit_that_is_part_of_no_other():
    model = UnigramLearner(1000).learn({" 있": 500, " 사과": 2, " 사과나무": 2})
    assert model.segment(" 있") == [" 있"]


def test_unigram_seeds_are_weighted_by_count_and_capped():
    fragments = {"abc": 5, "bcd": 2, "xy": 1}
    expected = {"ab": 5, "bc": 7, "cd": 2, "abc": 5, "bcd": 2}
    assert unigram._frequent_substrings(fragments, 5, 16, NO_RULES) == expected
    assert unigram._frequent_substrings(fragments, 3, 16, NO_RULES) == {"ab": 5, "bc": 7, "abc": 5}


def test_unigram_takes_whole_runs_of_white_space():
    assert trained("mecab+unigram-680").tokenize("가" + " " * 8)[-1] == "▁" * 8


def test_an_unseen_syllable_round_trips():
    tok = train_small(["가나다"] * 2)
    assert tok.tokenize("가뷁나") == ["▁가", "<0xEB>", "<0xB7>", "<0x81>", "나"]
    assert tok.decode(tok.encode("가뷁나")) == "가뷁나"


@pytest.mark.parametrize("model", ["bpe", "unigram", "wordpiece", "bbpe"])
@pytest.mark.parametrize("text", ["ㅋ" * 50_000, "▅", "\0", "가"], ids=["long", "▅", "nul", "one"])
def test_corpora_that_trip_sentencepiece(model, text):
    tok = train_small([text], f"eojeol+{model}-1k")
    assert tok.decode(tok.encode(text)) == text


@pytest.mark.parametrize("model", ["+bpe", "+unigram", "+wordpiece", "+bbpe", ""])
def test_special_tokens_that_the_corpus_spells_stay_special(model):
    specials = ["<s>", "학교", "가"]
    corpus = ["<s> 학교 대학교 가\t<s>\t학교\t가\t<0x41>\t<0xEA>"] * 9
    tok = train_small(corpus, f"regex{model}-1k", special_tokens=specials, pattern=r"\S+")
    assert [tok.piece_to_id(token) for token in specials] == [0, 1, 2]
    ids = tok.encode("<s> 학교 대학교 가")
    assert min(ids) >= 3
    assert tok.decode(ids) == "<s> 학교 대학교 가"


def test_there_may_be_no_special_tokens():
    assert train_small(["가나"], special_tokens=[]).id_to_piece(0) == "<0x00>"


def test_a_small_corpus_gives_a_smaller_vocabulary_and_a_warning():
    with pytest.warns(KotokWarning, match="too small for 32,000 ids.*add text") as caught:
        tok = kotok.train(SAMPLE, "mecab+bpe-32k")
    assert 700 < tok.vocab_size < 32_000
    assert f"has {tok.vocab_size:,};" in str(caught[0].message)
    assert caught[0].filename == __file__


@pytest.mark.parametrize("model", ["bpe", "unigram"])
def test_a_size_below_the_alphabet_names_the_smallest_that_works(model):
    # 7 special tokens, 256 bytes, 22 white space pieces and 3 syllables
    with pytest.raises(KotokError, match=r"alphabet of 3 characters.* at least 288, or free"):
        kotok.train(["가나다"], f"eojeol+{model}-287")
    assert kotok.train(["가나다"], f"eojeol+{model}-288").vocab_size == 288


@pytest.mark.parametrize(
    ("corpus", "message"),
    [
        ([], "corpus is empty"),
        (["", " \n"], "corpus is empty"),
        ("학교에 간다", "no file or folder.*texts go in a list"),
        ([str(SAMPLE)], "wrap each name in pathlib.Path"),
        ([str(SAMPLE.parent)], "wrap each name"),
        ([str(SAMPLE), "typo.txt"], "wrap each name"),
        ([SAMPLE, "가"], "mixes paths"),
        (["가", None], "index 1 is None"),
        (["가", "나\udc80"], "index 1 has a lone surrogate .* position 1"),
        ({"text": ["가"]}, "pass the column"),
        (None, "give a path"),
    ],
)
def test_a_bad_corpus_gets_cause_and_cure(corpus, message):
    with pytest.raises(KotokError, match=message):
        kotok.train(corpus, "mecab+bpe-1k")


@pytest.mark.parametrize(
    ("strategy", "message"),
    [
        ("mecab+bpe", "does not end in a size"),
        ("bpe-32k", "has no pre-tokenizer; choose one of: mecab, .*spacy"),
        ("jamo+bpe-32k", "has no pre-tokenizer"),
        ("nfc-32k", "has no pre-tokenizer"),
        (
            "mecab+kiwi+bpe-32k",
            r"more than one pre-tokenizer \(mecab, kiwi\); choose one of: mecab",
        ),
        ("mecab+bpe+bbpe-32k", r"more than one model .*; choose one of: bpe, unigram, wordpiece"),
        ("bpe+mecab+jamo-32k", r"out of order; .* as in jamo\+mecab\+bpe"),
        ("mecab++bpe-32k", "unknown model ''"),
        ("nfd+jamo+mecab+bpe-8k", "nfd and jamo both decompose Hangul; choose one of: nfd"),
        ("none+nfkc+mecab+bpe-8k", "normalizer none .* nfkc does not; .* with: jamo"),
        ("jamo-content+eojeol+bpe-8k", "parts of speech, which eojeol .* choose from: mecab, "),
        ("nfkd+mecab+bpe-8k", "unknown normalizer 'nfkd'.*choose from: nfc, none"),
        ("mekab+bpe-32k", "unknown pre-tokenizer 'mekab' .did you mean 'mecab'"),
        ("mecab+xyz-32k", "unknown model 'xyz'; choose from: bpe, unigram"),
        ("upper+mecab+bpe-32k", "unknown normalizer 'upper'"),
        ("mecab+bpe-0", "vocabulary size is 0"),
        ("mecab+bpe-999999k", "up to 10,000,000"),
    ],
)
def test_a_bad_strategy_gets_cause_and_cure(strategy, message):
    with pytest.raises(KotokError, match=message):
        kotok.train(SAMPLE, strategy)


@pytest.mark.parametrize(
    "tokens",
    [
        "<s>",
        {"<s>", "</s>"},
        {"pad_token": "<pad>"},
        ["a", "a"],
        [""],
        ["a b"],
        ["<0x41>"],
        ["▁a"],
        [None],
    ],
)
def test_bad_special_tokens_are_refused(tokens):
    with pytest.raises(KotokError, match=r"special.token"):
        kotok.train(SAMPLE, "mecab+bpe-700", special_tokens=tokens)


def test_a_pipeline_refuses_a_stage_that_it_could_not_save():
    class Changed(Mecab):
        def cuts(self, chunk):
            return [1]

    for stage in ("mecab", Mecab, Changed()):
        with pytest.raises(KotokError, match=r"pre_tokenizers\.PreTokenizer|is not registered"):
            kotok.Pipeline(NFC(), stage, BpeLearner(700))
