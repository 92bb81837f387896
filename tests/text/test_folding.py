import hashlib
import unicodedata

import pytest
from awkward_text import texts
from hypothesis import given

from kotok.text.folding import fold


@pytest.mark.parametrize(
    ("text", "folded"),
    [
        ("Galaxy ＳＭ－Ｇ９９１", "galaxy sm-g991"),
        ("Café CAFE\u0301 Straße ΟΔΟΣ", "cafe cafe strasse οδοσ"),
        ("ｶﾞｽ ガス", "カス カス"),
        ("5㎏ 84㎡ ㈜한빛", "5kg 84m2 (주)한빛"),
        ("제1조① 10²", "제1조 1  10 2 "),
        ("Galaxy™", "galaxy "),
        ("\uf914園", "樂園"),
        ("\u1112\u1161\u11ab글 하\u11ab", "한글 한"),
        ("ㅋㅋ ㄱㅏ", "ㅋㅋ ㄱㅏ"),
        ("연구ㆍ과학", "연구·과학"),
        ("\ufeff학\u200b교 co\xadop", "학교 coop"),
        ("K\u2013POP", "k-pop"),
    ],
)
def test_a_text_gets_its_plain_form(text, folded):
    assert fold(text) == folded


@given(texts)
def test_folding_twice_changes_nothing_more(text):
    assert fold(fold(text)) == fold(text)


def test_a_character_folds_as_its_decomposed_form_does():
    for char in map(chr, range(0x10000)):
        if unicodedata.ucd_3_2_0.category(char) != "Cn":
            assert fold(char) == fold(unicodedata.ucd_3_2_0.normalize("NFD", char))


def test_every_python_folds_every_character_alike():
    """Users' indexes depend on this. Never change the digest."""
    folded = fold("".join(map(chr, range(0x110000)))).encode(errors="surrogatepass")
    assert hashlib.sha256(folded).hexdigest()[:16] == "f29a9d7e12c9dc42"
