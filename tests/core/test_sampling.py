"""BPE dropout, Unigram sampling and `nbest`."""

import math
import random
from collections import Counter
from itertools import product

import pytest
from awkward_text import texts
from conftest import trained
from hypothesis import given
from hypothesis import strategies as st

from kotok import KotokError
from kotok.core.engines import native
from kotok.models import Bpe, Unigram
from kotok.stages.layout import Layout

TEXT = "학교에서 친구를 만났다. 한국어 문장은 조사와 어미가 붙는다."
SAMPLERS = ["mecab+bpe-32k", "jamo+mecab+unigram-600", "eojeol+bbpe-700"]
SCORES = {"a": -1.0, "b": -2.0, "ab": -2.5, "ba": -4.0, "aba": -3.0}
DRAWS = 20_000


def shares(model, unit, setting):
    sample = native.for_model(model, Layout()).sample
    drawn = Counter(tuple(sample((unit,), setting, seed)) for seed in range(DRAWS))
    return {" ".join(model.pieces[i - 256] for i in ids): n / DRAWS for ids, n in drawn.items()}


def all_ways(unit):
    if not unit:
        return [[]]
    starts = [piece for piece in SCORES if unit.startswith(piece)]
    return [[piece, *rest] for piece in starts for rest in all_ways(unit[len(piece) :])]


def score_of(way):
    return sum(SCORES[piece] for piece in way)


@pytest.mark.parametrize("alpha", [0, 0.5, 1])
def test_unigram_draws_each_way_by_its_probability(alpha):
    weights = {" ".join(way): math.exp(alpha * score_of(way)) for way in all_ways("aba")}
    expected = {way: weight / sum(weights.values()) for way, weight in weights.items()}
    model = Unigram(list(SCORES), list(SCORES.values()))
    assert shares(model, "aba", alpha) == pytest.approx(expected, abs=0.015)


def test_bpe_skips_each_merge_by_the_dropout():
    expected = {"a b c": 0.2, "ab c": 0.8 * 0.2, "abc": 0.8 * 0.8}
    model = Bpe(["a", "b", "c", "ab", "abc"])
    assert shares(model, "abc", 0.2) == pytest.approx(expected, abs=0.015)


@given(st.lists(st.text("ab", min_size=1, max_size=5), max_size=3), st.integers(1, 30))
def test_nbest_gives_the_best_of_all_ways(units, count):
    ways = [
        [piece for way in combined for piece in way] for combined in product(*map(all_ways, units))
    ]
    found = Unigram(list(SCORES), list(SCORES.values())).nbest(units, count)
    assert list(map(score_of, found)) == sorted(map(score_of, ways), reverse=True)[:count]
    assert len(set(map(tuple, found))) == len(found)
    assert all(way in ways for way in found)


@given(texts)
def test_the_first_of_nbest_is_the_encoding(text):
    tok = trained("jamo+mecab+unigram-500")
    ways = tok.nbest(text, 3)
    assert ways[0] == tok.encode(text)
    assert {tok.decode(ids) for ids in ways} == {tok.normalize(text)}


@pytest.mark.parametrize("strategy", SAMPLERS)
@given(text=texts, seed=st.integers())
def test_a_sample_repeats_and_loses_nothing(strategy, text, seed):
    tok = trained(strategy)
    ids = tok.sample(text, seed=seed)
    assert ids == tok.sample(text, seed=seed)
    assert tok.decode(ids) == tok.normalize(text)


@pytest.mark.parametrize("strategy", SAMPLERS)
def test_samples_vary_with_the_seed(strategy):
    tok = trained(strategy)
    assert len({tuple(tok.sample(TEXT, seed=seed)) for seed in range(20)}) > 10
    random.seed(1)
    unseeded = [tok.sample(TEXT) for _ in range(5)]
    random.seed(1)
    assert unseeded == [tok.sample(TEXT) for _ in range(5)] != [unseeded[0]] * 5


def test_the_ends_of_the_dropout(shipped):
    assert shipped.sample(TEXT, dropout=0, eos="[SEP]") == shipped.encode(TEXT, eos="[SEP]")
    assert len(shipped.sample(TEXT, dropout=1)) == 1 + len(TEXT)


@pytest.mark.parametrize(
    ("strategy", "mistake", "message"),
    [
        ("mecab+bpe-700", lambda tok: tok.sample("가", alpha=1), "samples by dropout"),
        ("mecab+bpe-700", lambda tok: tok.sample("가", dropout=10), "number from 0 to 1"),
        ("mecab+bpe-700", lambda tok: tok.sample("가", seed="a"), "give a whole number"),
        ("mecab+bpe-700", lambda tok: tok.sample(None), "not a str"),
        ("mecab+bpe-700", lambda tok: tok.nbest("가", 2), "use a unigram tokenizer"),
        ("mecab+unigram-680", lambda tok: tok.sample("가", alpha=math.nan), "alpha is nan"),
        ("mecab+unigram-680", lambda tok: tok.nbest("가", 0), "n is 0"),
        ("mecab+wordpiece-700", lambda tok: tok.sample("가"), "use: bpe, bbpe, unigram"),
    ],
)
def test_mistakes_get_cause_and_cure(strategy, mistake, message):
    with pytest.raises(KotokError, match=message):
        mistake(trained(strategy))
