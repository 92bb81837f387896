"""kotok.hangul, compared with the jamo package and with unicodedata."""

import unicodedata

import jamo
import pytest
from awkward_text import texts
from hypothesis import given
from hypothesis import strategies as st

from kotok import KotokError, hangul
from kotok.text.jamo import join_syllables

SYLLABLES = "".join(map(chr, range(0xAC00, 0xD7A4)))
loose_jamo = st.text("가각\u1100\u1161\u11a8\u1113\u119e\u11a7\u11c3\u034fㄱ")


def test_all_syllables_equal_the_jamo_package():
    assert len(SYLLABLES) == 11_172
    assert hangul.decompose(SYLLABLES) == jamo.h2j(SYLLABLES)
    assert hangul.compatibility_jamo(SYLLABLES) == jamo.j2hcj(jamo.h2j(SYLLABLES))
    for syllable in SYLLABLES:
        parts = jamo.h2j(syllable)
        assert hangul.compose(parts) == jamo.j2h(*parts) == syllable


@given(texts | loose_jamo)
def test_decomposing_is_exactly_reversible(text):
    assert hangul.compose(hangul.decompose(text)) == text


def test_other_text_is_left_alone():
    text = "é e\u0301 \uf914 ㅋㅏ Ａ🍜"
    assert hangul.decompose(text) == hangul.compose(text) == hangul.compatibility_jamo(text) == text


def test_old_jamo_are_typed_if_they_can_be():
    assert hangul.compatibility_jamo("\u1112\u119e\u11ab \ua960\u1160") == "ㅎㆍㄴ \ua960\u1160"


@given(loose_jamo)
def test_joining_syllables_is_nfc_with_positions(text):
    joined, positions = join_syllables(text)
    assert joined == unicodedata.normalize("NFC", text)
    positions = positions or range(len(text) + 1)
    for i, char in enumerate(joined):
        assert unicodedata.normalize("NFC", text[positions[i] : positions[i + 1]]) == char


@pytest.mark.parametrize("function", [hangul.compose, hangul.decompose, hangul.compatibility_jamo])
def test_a_value_that_is_not_a_string_is_refused(function):
    with pytest.raises(KotokError, match="not a str"):
        function(None)
