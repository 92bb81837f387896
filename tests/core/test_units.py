"""The rules that cut a text into units, on small examples."""

import unicodedata

import pytest

from kotok.core.engines import native
from kotok.core.units import UnitRules
from kotok.pre_tokenizers import Eojeol, Mecab, PreTokenizer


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
    assert UnitRules(Eojeol()).split(text) == units


def test_chunk_rule():
    class Recorder(PreTokenizer):
        def cuts(self, chunk):
            seen.append(chunk)
            return []

    seen = []
    units = UnitRules(Recorder(), chunk_chars=5).split("a\tb cd\ne\0 fghijkl m")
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
    assert native.for_pre_tokenizer(UnitRules(Mecab())).split(text) == units


def test_with_space_tokens_no_space_is_folded_or_added():
    rules = UnitRules(Eojeol(), folds_spaces=False)
    assert rules.split("가 나  다\n") == ["가", " ", "나", "  ", "다", "\n"]


def test_the_analyzer_sees_composed_hangul_whatever_the_normalizer():
    units = native.for_pre_tokenizer(UnitRules(Mecab())).split(
        unicodedata.normalize("NFD", "학교에서도")
    )
    assert [unicodedata.normalize("NFC", unit) for unit in units] == [" 학교", "에서", "도"]
