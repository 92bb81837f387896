"""The tokenizer's methods, on the shipped vocabulary."""

import array
import unicodedata

import jamo
import pytest

import kotok
from kotok import KotokError


def test_particles_are_cut_from_their_nouns(shipped):
    assert shipped.tokenize("학교에서도 만났다") == ["▁학교", "에서", "도", "▁만났", "다"]


def test_layout_of_the_ids(shipped):
    assert shipped.vocab_size == 32_000
    assert shipped.special_tokens == (
        "[PAD]",
        "[UNK]",
        "[BOS]",
        "[EOS]",
        "[CLS]",
        "[SEP]",
        "[MASK]",
    )
    assert [shipped.id_to_piece(i) for i in (0, 7, 262, 263)] == ["[PAD]", "<0x00>", "<0xFF>", "▁"]
    assert all(shipped.piece_to_id(shipped.id_to_piece(i)) == i for i in range(32_000))
    assert "▁학교" in shipped
    assert "학교에서도" not in shipped
    assert repr(shipped) == "<kotok.Tokenizer mecab+bpe-32k>"


def test_runs_of_white_space_have_pieces_of_their_own(shipped):
    pieces = shipped.tokenize("가\n\n나\t\t다\r\n라     마")
    assert pieces == ["▁가", "\n\n", "나", "\t\t", "다", "\r\n", "라", "▁▁▁▁", "▁마"]


def test_align(shipped):
    encoding = shipped.align("학교에  🍜", bos="[CLS]", eos="[SEP]")
    assert list(zip(encoding.pieces, encoding.offsets, encoding.word_ids, strict=True)) == [
        ("[CLS]", (0, 0), None),
        ("▁학교", (0, 2), 0),
        ("에", (2, 3), 0),
        ("▁", (3, 4), None),
        ("▁", (4, 5), 1),
        *((f"<0x{byte:02X}>", (5, 6), 1) for byte in "🍜".encode()),
        ("[SEP]", (6, 6), None),
    ]


def test_special_tokens_come_only_on_request(shipped):
    ids = shipped.encode("비가 온다", bos="[BOS]", eos="[EOS]")
    assert ids == [2, *shipped.encode("비가 온다"), 3]
    assert shipped.encode_batch(["비가 온다", ""], bos="[BOS]", eos="[EOS]") == [ids, [2, 3]]
    assert shipped.decode([*ids, 0, 0]) == "비가 온다"
    assert shipped.decode(ids, keep_special=True) == "[BOS] 비가 온다[EOS]"


def test_decomposed_hangul_has_the_ids_of_the_composed(shipped):
    decomposed = jamo.h2j("서울 간다")
    assert decomposed == unicodedata.normalize("NFD", "서울 간다")
    encoding = shipped.align(decomposed)
    assert encoding.ids == shipped.encode("서울 간다")
    assert (encoding.pieces[0], encoding.offsets[0]) == ("▁서울", (0, 5))


def test_text_after_nul_is_analyzed(shipped):
    assert shipped.tokenize("가방\0학교에서") == ["▁가방", "<0x00>", "학교", "에서"]


@pytest.mark.parametrize(
    "text",
    [
        "   ",
        "  첫째  줄\r\n\t둘째 줄 ",
        "추워서 걸었다",
        "가방\x00나라 \x03",
        "맛있다🍜 또 올게",
        "웃겨ㅋㅋ ㅠㅠ",
        pytest.param("사과" * 400_000, id="no spaces"),
        pytest.param("a" * 1_200_000, id="one letter"),
    ],
)
def test_round_trips(shipped, text):
    assert shipped.decode(shipped.encode(text)) == text


def test_empty_input(shipped):
    assert shipped.encode("") == []
    assert shipped.encode_batch([]) == []
    assert shipped.decode([]) == ""
    assert shipped.align("") == kotok.Encoding([], [], [], [])


def test_any_iterable_will_do(shipped):
    ids = shipped.encode("비가 온다")
    assert shipped.encode_batch(text for text in ["비가 온다"]) == [ids]
    assert shipped.decode(iter(ids)) == shipped.decode(array.array("i", ids)) == "비가 온다"


def test_half_a_character_decodes_as_a_replacement(shipped):
    assert shipped.decode(shipped.encode("가🍜")[:-1]) == "가\ufffd"


def test_a_bad_text_is_named_by_its_index_in_the_whole_batch(shipped, monkeypatch):
    monkeypatch.setattr("kotok._util.texts.BATCH_CHARS", 10)
    assert shipped.encode_batch(["가나다"] * 20) == [shipped.encode("가나다")] * 20
    for bad in (None, "\ud800"):
        with pytest.raises(KotokError, match="at index 20 "):
            shipped.encode_batch(["가나다"] * 20 + [bad])


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (
            lambda tok: tok.decode([5, 32_000]),
            "id 32000 at position 1 is out of range.* 0 to 31999",
        ),
        (lambda tok: tok.decode([-100]), "id -100 at position 0 is out of range"),
        (lambda tok: tok.decode([10**30]), "out of range"),
        (lambda tok: kotok.Tokenizer("tok.json"), "use kotok.load"),
        (lambda tok: tok.decode([1.0]), "1.0 at position 0 is not an id"),
        (lambda tok: tok.decode([[1, 2]]), "one text at a time"),
        (lambda tok: tok.decode("가"), "takes a list of ids"),
        (lambda tok: tok.decode(5), "takes a list of ids"),
        (lambda tok: tok.id_to_piece(-1), "out of range"),
        (lambda tok: tok.piece_to_id("학교에서도"), "not a piece.*use encode"),
        (lambda tok: tok.encode(None), "None .*not a str; drop missing values"),
        (lambda tok: tok.encode(b"a"), "decode it first"),
        (lambda tok: tok.encode(["가"]), "encode_batch takes a list"),
        (lambda tok: tok.encode("가", bos=True), r"not a special token.*\[MASK\]"),
        (lambda tok: tok.encode_batch("가나"), "use encode for one text"),
        (lambda tok: tok.encode_batch({"text": ["가"]}), "pass the column"),
        (lambda tok: tok.encode_batch(["가", float("nan")]), "index 1 is nan"),
        (lambda tok: tok.encode_batch(["가"], threads=0), "give 1 or more"),
    ],
)
def test_mistakes_get_cause_and_cure(shipped, mistake, message):
    with pytest.raises(KotokError, match=message):
        mistake(shipped)
