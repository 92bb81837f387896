"""The engines of `regex` make the same units as the reference, which runs the `regex` package."""

import functools
import sys

import pytest
from awkward_text import fragments
from hypothesis import given
from hypothesis import strategies as st

from kotok.core import engines
from kotok.core.units import UnitRules
from kotok.normalizers import Jamo
from kotok.pre_tokenizers import Regex
from kotok.text.chunks import CHUNK_CHARS

# One character of each kind that the pattern tells apart. For \b, "_" and "Ⓐ" are part of a word,
# and "²" is not.
KINDS = "''sSſtrRevmlLd가\u1100\u1161\u0301²1_Ⓐ\u200d .\n\t\x1c\u3000🍜\0"
parts = st.text(KINDS, max_size=8) | st.sampled_from(["'s", "'LL", "'re", "1234"]) | fragments
texts = st.lists(parts, max_size=12).map("".join)


@functools.cache
def both_twins(digits, folds=True, chunk_chars=CHUNK_CHARS, decomposes=False):
    rules = UnitRules(Regex(digits=digits), Jamo() if decomposes else None, folds, chunk_chars)
    engine = engines.for_pre_tokenizer(rules)
    assert engines.is_native(engine)
    return engine, rules


@pytest.mark.parametrize("digits", [1, 3])
@given(texts, st.booleans(), st.sampled_from([3, CHUNK_CHARS]), st.booleans())
def test_both_twins_make_the_same_units(digits, text, folds, chunk_chars, decomposes):
    engine, rules = both_twins(digits, folds, chunk_chars, decomposes)
    assert engine.split(text) == rules.split(text)


@given(texts, texts)
def test_both_twins_cut_around_user_words_alike(before, after):
    words, rules = {"GPT-4": "NNP", "한국 은행": "NNP"}, UnitRules(Regex())
    text = f"{before} GPT-4{after} 한국 은행을"
    expected = engines.in_python(rules, words).split(text)
    assert engines.for_pre_tokenizer(rules, words).split(text) == expected


@pytest.mark.slow
def test_every_character_is_of_the_class_that_the_package_gives_it():
    characters = [chr(code) for code in range(sys.maxunicode + 1) if not 0xD800 <= code < 0xE000]
    engine, rules = both_twins(3)
    text = " ".join(f"'s{c}1{c}." for c in characters)
    assert engine.split(text) == rules.split(text)


def test_a_saved_default_pattern_has_the_twin_and_another_pattern_has_none():
    saved = Regex(Regex().pattern)
    assert engines.is_native(engines.for_pre_tokenizer(UnitRules(saved)))
    other = Regex(Regex().pattern.replace("{1,3}", "{1,2}"))
    assert engines.for_pre_tokenizer(UnitRules(other)).split("123") == [" 12", "3"]


@given(
    text=texts,
    pattern=st.sampled_from([r"\p{Hangul}+", r" ?\S\S", r"(?r)\w{2}|$", r"\b"]),
    folds=st.booleans(),
    chunk_chars=st.sampled_from([3, CHUNK_CHARS]),
    words=st.sampled_from([None, {"re": "NNP"}]),
)
def test_another_pattern_keeps_the_rules_for_chunks_and_white_space(
    text, pattern, folds, chunk_chars, words
):
    rules = UnitRules(Regex(pattern), None, folds, chunk_chars)
    expected = engines.in_python(rules, words).split(text)
    assert engines.for_pre_tokenizer(rules, words).split(text) == expected
