"""Each stage, on values worked out by hand."""

import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kotok.engines import native
from kotok.models import Bpe, Unigram
from kotok.normalizers import NFC
from kotok.pre_tokenizers import Eojeol, Mecab, PreTokenizer
from kotok.pre_tokenizers.units import split_units


@pytest.mark.parametrize(
    ("text", "spans"),
    [
        ("가a", [(0, 1), (1, 2)]),
        ("\u1112\u1161\u11ab \u1100\u1161", [(0, 3), (3, 4), (4, 6)]),
        ("하\u11ab\u11ab", [(0, 2), (2, 3)]),
        ("a\u0958b", [(0, 1), (1, 2), (1, 2), (2, 3)]),
        ("\uf914x\u0301", [(0, 1), (1, 2), (2, 3)]),
    ],
)
def test_nfc_spans(text, spans):
    assert NFC().source_spans(text) == spans


@given(st.text("\u0301\u0316\u0323\u0f73\u0344\u1ea1\u3099か", min_size=130, max_size=400))
def test_nfc_of_long_runs_of_marks_is_that_of_unicodedata(marks):
    text = f"가 é{marks}나"
    assert NFC().normalize(text) == unicodedata.normalize("NFC", text)
    assert len(NFC().source_spans(text)) == len(NFC().normalize(text))


@pytest.mark.parametrize(
    ("text", "units"),
    [
        ("", []),
        ("가 나", [" 가", " 나"]),
        (" 가", [" ", " 가"]),
        ("가   나 ", [" 가", "  ", " 나", " "]),
        ("가\r\n\t나\n 다", [" 가", "\r\n\t", "나", "\n", " 다"]),
        ("가\u3000나", [" 가", "\u3000", "나"]),
    ],
)
def test_white_space_rule(text, units):
    assert split_units(text, Eojeol()) == units


def test_chunk_rule():
    class Recorder(PreTokenizer):
        def cuts(self, chunk):
            seen.append(chunk)
            return []

    seen = []
    units = split_units("a\tb cd\ne\0 fghijkl m", Recorder(), chunk_chars=5)
    assert seen == ["a b", "cd", "e\1", "fghij", "kl m"]
    assert units == [" a", "\t", "b", " cd", "\n", "e\0", " fghij", "kl", " m"]


@pytest.mark.parametrize(
    ("text", "units"),
    [
        ("아버지가방에들어가신다", [" 아버지", "가", "방", "에", "들어가", "신다"]),
        ("영치기 영차", [" 영치기", " 영차"]),
        ("a" * 27, [" a", "a", "a" * 25]),
    ],
)
def test_mecab_units(text, units):
    assert native.splitter(Mecab()).split(text) == units


def test_bpe_merges_the_earliest_piece_first_and_the_leftmost_among_equals():
    model = Bpe(["a", "b", "c", "bc", "ab", "aa", "cab"])
    assert model.segment("abc") == ["a", "bc"]
    assert model.segment("aaa") == ["aa", "a"]
    assert model.segment("cabx") == ["cab", "x"]


def test_bpe_keeps_a_unit_that_is_a_piece():
    model = Bpe(["a", "b", "c", "abc"])
    assert model.segment("abc") == ["abc"]
    assert model.segment("abca") == ["a", "b", "c", "a"]


def test_unigram_takes_the_best_sum_and_the_longer_first_piece_in_a_tie():
    model = Unigram(["a", "b", "c", "ab", "bc", "aa"], [-1, -1, -5, -1.5, -2, -2])
    assert model.segment("abc") == ["a", "bc"]
    assert model.segment("aaa") == ["aa", "a"]
    assert model.segment("axb") == ["a", "x", "b"]
