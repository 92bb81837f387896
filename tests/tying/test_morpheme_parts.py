"""`Tokenizer.morpheme_parts`, for each kind of tokenizer."""

import functools

import pytest
from conftest import python
from other_tokenizers import OTHERS
from tokenizers import Tokenizer, models

import kotok
from kotok.foreign.hugging_face import HuggingFaceTokenizer
from kotok.foreign.kortok import KortokTokenizer


@functools.cache
def shipped_with_parts(name):
    tok = kotok.load(name)
    return tok, tok.morpheme_parts()


def spelled(parts):
    morphemes, _ = shipped_with_parts("mecab+bpe-32k")
    return " ".join(morphemes.id_to_piece(part).lstrip("▁") for part in parts)


def morphemes_of_pieces(tok):
    parts = tok.morpheme_parts()
    return {piece: spelled(parts[token_id]) for piece, token_id in tok.vocab().items()}


@pytest.mark.parametrize(
    ("piece", "morphemes"),
    [
        ("▁학교에서", "학교 에서"),
        ("▁수탁기관", "수탁 기관"),
        ("을▁가져", "을 가져"),
        ("▁and", "and"),
        ("▁guitars", ""),
        ("_gate", ""),
        ("<0x94>", ""),
        ("▁", ""),
    ],
)
def test_the_morphemes_of_a_piece(piece, morphemes):
    tok = HuggingFaceTokenizer(Tokenizer(models.WordLevel({piece: 0}, piece)).to_str(), "one")
    assert list(map(spelled, tok.morpheme_parts())) == [morphemes]


@pytest.mark.parametrize("name", ["mecab-nouns+bpe-32k", "mecab+bbpe-32k", "jamo+mecab+bpe-16k"])
def test_the_same_text_has_the_same_parts_in_each_tokenizer(name):
    tok, parts = shipped_with_parts(name)
    morphemes, _ = shipped_with_parts("mecab+bpe-32k")
    assert len(parts) == tok.vocab_size
    assert parts[tok.encode("학교")[0]] == (morphemes.piece_to_id("학교"),)
    assert {parts[tok.piece_to_id(token)] for token in tok.special_tokens} == {()}


def test_a_space_does_not_change_a_morpheme():
    tok, parts = shipped_with_parts("mecab+bpe-32k")
    assert parts[tok.piece_to_id("▁학교")] == parts[tok.piece_to_id("학교")] != ()


def test_the_parts_spell_the_hangul_of_each_piece():
    tok, parts = shipped_with_parts("mecab-nouns+bpe-32k")
    pieces = {piece.replace("▁", ""): token_id for piece, token_id in tok.vocab().items()}
    long_pieces = [piece for piece in pieces if len(piece) > 1 and "가" <= min(piece) <= "힣"]
    assert len(long_pieces) > 10_000
    for piece in long_pieces:
        assert spelled(parts[pieces[piece]]).replace(" ", "") == piece


@pytest.mark.parametrize("kind", OTHERS)
def test_another_librarys_tokenizer_has_parts_for_each_id(kind):
    tok = OTHERS[kind]()
    parts = tok.morpheme_parts()
    assert len(parts) == tok.vocab_size
    assert any(parts)
    assert not any(parts[tok.piece_to_id(token)] for token in tok.special_tokens)


def test_byte_level_pieces_are_read_as_text():
    tok = OTHERS["byte_level"]()
    assert spelled(tok.morpheme_parts()[tok.encode("에서")[0]]) == "에서"


def test_marks_partial_characters_and_unused_ids():
    pieces = {"[UNK]": 0, "##에서는": 1, "<0x80>학교<0xEC>": 2, "\u11ab다": 3, "뷁이": 5}
    backend = Tokenizer(models.WordPiece(pieces, unk_token="[UNK]"))
    parts = HuggingFaceTokenizer(backend.to_str(), "marks").morpheme_parts()
    assert list(map(spelled, parts)) == ["", "에서 는", "학교", "ㄴ 다", "", "이"]


def test_kortok_pieces():
    tok = KortokTokenizer({"tok.vocab": "[UNK]\n▁\n학\n".encode()}, "syllables")
    assert morphemes_of_pieces(tok) == {"[UNK]": "", "▁": "", "학": "학"}


def test_importing_every_name_does_not_import_pytorch():
    result = python(
        "from kotok import *; import sys; print('kotok.tying.embedding' in sys.modules)"
    )
    assert result.stdout.split() == ["False"], result.stderr


def test_without_pytorch_the_parts_work_and_the_embedding_says_what_to_install():
    program = """
        import sys
        sys.modules["torch"] = None
        from kotok import KotokError, MorphemeEmbedding, load
        tok = load("mecab+bpe-8k")
        print(tok.morpheme_parts()[-500:])
        try:
            MorphemeEmbedding(tok, 8)
        except KotokError as error:
            print(error)
    """
    result = python(program)
    assert result.returncode == 0, result.stderr
    parts, message = result.stdout.splitlines()
    assert parts == str(kotok.load("mecab+bpe-8k").morpheme_parts()[-500:])
    assert message.endswith("Run: pip install torch")
