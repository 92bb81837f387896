"""Each model, on small examples."""

import pytest

from kotok.models import Bpe, ByteBpe, Unigram, WholeUnits, WordPiece


def test_bpe_merges_the_earliest_piece_first_and_the_leftmost_among_equals():
    model = Bpe(["a", "b", "c", "bc", "ab", "aa", "cab"])
    assert model.segment("abc") == ["a", "bc"]
    assert model.segment("aaa") == ["aa", "a"]
    assert model.segment("cabx") == ["cab", "x"]


def test_bpe_keeps_a_unit_that_is_a_piece():
    model = Bpe(["a", "b", "c", "abc"])
    assert model.segment("abc") == ["abc"]
    assert model.segment("abca") == ["a", "b", "c", "a"]


def test_unigram_takes_the_best_sum_and_the_longer_last_piece_in_a_tie():
    model = Unigram(["a", "b", "c", "ab", "bc", "aa"], [-1, -1, -5, -1.5, -2, -2])
    assert model.segment("abc") == ["a", "bc"]
    assert model.segment("aaa") == ["a", "aa"]
    assert model.segment("axb") == ["a", "x", "b"]


def test_wordpiece_takes_the_longest_piece_first():
    model = WordPiece(["a", "b", "c", "d", "ab", "bcd"])
    assert model.segment("abcd") == ["ab", "c", "d"]
    assert model.segment("xbcd") == ["x", "bcd"]


def test_an_unknown_unit_falls_back_to_its_characters():
    model = WholeUnits([" 가", "가나", "나"])
    assert model.segment("가나") == ["가나"]
    assert model.segment(" 가나다") == [" 가", "나", "다"]
    assert model.segment(" 나") == [" ", "나"]


def test_byte_level_pieces_may_end_inside_a_syllable():
    model = ByteBpe(["<0xEA><0xB0>", "가", " 가"])
    assert model.segment(" 가각a") == [" 가", "<0xEA><0xB0>", "<0x81>", "a"]


@pytest.mark.parametrize("piece", ["a", "<0xEA>", "<0xEA><0xB0><0x80>"])
def test_a_byte_level_piece_has_one_spelling(piece):
    with pytest.raises(ValueError, match="single byte, or its bytes are misspelled"):
        ByteBpe([piece])
