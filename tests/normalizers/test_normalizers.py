"""Each normalizer, on values worked out by hand."""

import unicodedata

import pytest
from awkward_text import texts
from conftest import SAMPLE, train_small, trained
from hypothesis import given
from hypothesis import strategies as st

from kotok import KotokError, hangul
from kotok.normalizers import NFC, NFKC, Lower, ShortenRepeats
from kotok.normalizers.chain import Chain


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


@given(texts | st.text("ｶﾞ㈜①ﬁ¨\u0301ㄱㅏﾡￂ\u11a8가 "))
def test_strict_nfkc_is_that_of_unicodedata(text):
    strict = NFKC(keep_typed_jamo=False)
    assert strict.normalize(text) == unicodedata.normalize("NFKC", text)
    assert len(strict.source_spans(text)) == len(strict.normalize(text))


@pytest.mark.parametrize(
    ("stages", "text", "normalized", "spans"),
    [
        ([NFKC()], "㈜Ａㅋ", "(주)Aㅋ", [(0, 1)] * 3 + [(1, 2), (2, 3)]),
        ([NFKC()], "ㄱㅏｶﾞ", "ㄱㅏガ", [(0, 1), (1, 2), (2, 4)]),
        ([Lower()], "Éİ한", "éi\u0307한", [(0, 1), (1, 2), (1, 2), (2, 3)]),
        ([ShortenRepeats(2)], "다ㅋㅋㅋㅋ!", "다ㅋㅋ!", [(0, 1), (1, 2), (2, 5), (5, 6)]),
        ([NFKC(), Lower(), ShortenRepeats(1)], "Ａa㎏", "akg", [(0, 2), (2, 3), (2, 3)]),
        ([Lower()], "\u1100\u1161A", "가a", [(0, 2), (2, 3)]),
    ],
)
def test_offsets_lead_back_to_the_source(stages, text, normalized, spans):
    assert Chain(stages).normalize(text) == normalized
    assert Chain(stages).source_spans(text) == spans


def test_lower_never_touches_hangul():
    blocks = [(0x1100, 0x1200), (0x3131, 0x318F), (0xA960, 0xA980), (0xAC00, 0xD800)]
    text = "".join(chr(code) for block in blocks for code in range(*block))
    assert Lower().normalize(text) == text


def test_repeats_are_shortened_only_on_request(small):
    text = "대박이다ㅋㅋㅋㅋ 10000원 www.a.kr!!!!!      끝"
    assert small.decode(small.encode(text)) == text
    tok = trained("repeats+mecab+bpe-700")
    assert tok.decode(tok.encode(text)) == "대박이다ㅋㅋㅋ 10000원 www.a.kr!!!      끝"


def test_word_ids_count_the_callers_eojeols_when_nfkc_adds_a_space():
    encoding = trained("nfkc+mecab+bpe-700").align("가¨나 다")
    assert set(encoding.word_ids) == {0, 1}
    assert encoding.word_ids[-1] == 1


def test_jamo_pieces_share_the_span_of_their_syllable():
    encoding = trained("jamo-360").align("각 나")
    assert encoding.pieces == ["▁\u1100", "\u1161", "\u11a8", "▁\u1102", "\u1161"]
    assert encoding.offsets == [(0, 1), (0, 1), (0, 1), (1, 3), (2, 3)]


@pytest.mark.parametrize("strategy", ["none+jamo-360", "none+jamo+mecab+bpe-700"])
def test_look_alikes_stay_apart_in_jamo(strategy):
    tok = trained(strategy)
    alike = ["각", "가ㄱ", "ㄱㅏㄱ", "가\u11a8", "\u1100\u1161\u11a8", "\u1100\u119e\u11a8"]
    assert [tok.decode(ids) for ids in tok.encode_batch(alike)] == alike


def test_the_analyzer_cuts_before_jamo_are_made():
    pieces = train_small(["학교에서 만났다"] * 9, "jamo+mecab-1k").tokenize("학교에서")
    assert pieces == ["▁" + hangul.decompose("학교"), hangul.decompose("에서")]


def test_content_words_alone_can_be_decomposed():
    tok = train_small(["학교에서 만났다"] * 9, "jamo-content+mecab-1k")
    content = ["▁" + hangul.decompose(word) for word in ("학교", "만났")]
    assert tok.tokenize("학교에서 만났다") == [content[0], "에서", content[1], "다"]
    assert tok.align("학교에서 만났다").offsets == [(0, 2), (2, 4), (4, 7), (7, 8)]


def test_nfd_also_decomposes_accents_and_jamo_does_not():
    assert train_small(["é"] * 2, "nfd+syllable-1k").tokenize("é") == ["▁e", "\u0301"]
    assert train_small(["é"] * 2, "jamo-1k").tokenize("é") == ["▁é"]


def test_only_lossy_stages_make_a_tokenizer_lossy():
    assert trained("jamo-360").lossless
    tok = train_small(SAMPLE, "nfkc+lower+eojeol-9k", byte_fallback=False)
    assert not tok.lossless
    assert repr(tok).endswith(", lossy: nfkc, lower, [UNK]>")


@pytest.mark.parametrize("keep", [0, 2.5, "3", True])
def test_a_bad_setting_is_refused(keep):
    with pytest.raises(KotokError, match="give a whole number from 1"):
        ShortenRepeats(keep)
