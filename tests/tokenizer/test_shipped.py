"""A shipped name keeps its ids forever."""

import hashlib
import re

import jinja2
import pytest
from conftest import trained
from promises import check_promises

from kotok.loading import shipped_tokenizers
from kotok.own_tokenizer import parts_of
from kotok.stages.chat import CHAT_TOKENS, default_chat_template

# Hashes of all pieces, and of the sample text's ids. Never change them: ship a new name instead.
DIGESTS = {
    "eojeol+bpe-32k": ("c92d0e22bb922cee", "fdf9f0b8b3f02954"),
    "eojeol+unigram-32k": ("a632787577100cc5", "10fe9d7e94213a7b"),
    "gpt+morphbpe-128k": ("e5ea26c894f9c85f", "e4f83379b79d0456"),
    "gpt+morphbpe-64k": ("741e5098f9db21da", "36f023f4206ecb2d"),
    "gpt-phrases+morphbpe-128k": ("ae6cabf92a2306bd", "8c8d88daf3480c18"),
    "jamo+mecab+bpe-16k": ("e1d1bf444b41d749", "cd84399db43e1e2e"),
    "jamo-500": ("01dc090ea461953f", "bdf42c68e05b46ec"),
    "kiwi+bpe-32k": ("fcb7eef4eb7db4fb", "403147965fc2b8c8"),
    "mecab+bbpe-32k": ("f1a84ca3ea98459f", "ece49a709b03cb85"),
    "mecab+bpe-16k": ("0d851afccfc253a1", "a64ca7ef7502748d"),
    "mecab+bpe-32k": ("87472d2e9c5e829b", "6c8d81c166c42c4c"),
    "mecab+bpe-64k": ("55715c3ed5319b0f", "b5b10ebba198a1dd"),
    "mecab+bpe-8k": ("0abaa9cccac6d53a", "7741a456c7252567"),
    "mecab+unigram-32k": ("b5250db07580352e", "c643aa1eb4f5e209"),
    "mecab+wordpiece-32k": ("06b6df75f960ee1a", "606e1c3615f20366"),
    "mecab-nouns+bpe-32k": ("d93c339036266f49", "537bc9ddb07d336a"),
    "mecab-nouns+bpe-64k": ("15d1403f12baa429", "bc861dc329efd9c5"),
    "mecab-32k": ("d7b921608f859f60", "d2206bd447f3af2a"),
    "syllable-2k": ("b2cdae4e3b2deae3", "d7451efd1fcc1e5d"),
}

# Hashes of the sample text's ids in the standalone forms.
STANDALONE_DIGESTS = {
    "jamo+mecab+bpe-16k": "b31796590cc94296",
    "mecab+bpe-16k": "d2b8969a7f98ecab",
    "mecab+bpe-32k": "6ecab7a63300b909",
    "mecab+bpe-64k": "47028da9e528103c",
    "mecab+bpe-8k": "c6a14edd44804fa8",
    "mecab+unigram-32k": "96020f1941c6b315",
    "mecab+wordpiece-32k": "4b9ed8d4f7700f52",
    "mecab-32k": "5efa1c6e172f94a1",
    "mecab-nouns+bpe-32k": "26a0c548ce750d96",
    "mecab-nouns+bpe-64k": "626062429df080c3",
}


def digest(value):
    return hashlib.sha256(ascii(value).encode()).hexdigest()[:16]


@pytest.mark.parametrize("name", sorted({*DIGESTS, *shipped_tokenizers()}))
def test_the_pieces_and_ids_are_those_that_were_shipped(name, sample_lines):
    tok, (pieces, ids) = trained(name), DIGESTS[name]
    assert repr(tok) == f"<kotok.Tokenizer {name}>"
    assert digest([tok.id_to_piece(token_id) for token_id in range(tok.vocab_size)]) == pieces
    if not name.startswith("kiwi"):  # its cuts vary with the CPU
        assert digest(tok.encode("\n".join(sample_lines))) == ids


@pytest.mark.parametrize(("name", "ids"), STANDALONE_DIGESTS.items())
def test_a_standalone_form_keeps_its_ids_too(name, ids, sample_lines):
    assert digest(trained(name).standalone().encode("\n".join(sample_lines))) == ids


@pytest.mark.parametrize("name", ["mecab-nouns+bpe-32k", "mecab-nouns+bpe-64k"])
def test_no_piece_spans_a_line_or_a_sentence_or_ends_in_a_space(name):
    pieces = parts_of(trained(name)).model.learned_pieces
    assert sum(" " in piece.strip() for piece in pieces) > 1000
    assert list(filter(re.compile('[\n\r]|[.?!]"? |[.?!][가-힣]| $|.{17}').search, pieces)) == []


@pytest.mark.parametrize("name", DIGESTS)
def test_the_promises_hold(name):
    for text in ("  첫째  줄\r\n\t둘째 줄 ", "맛있다🍜 [CLS] ▁뷁\0웃겨ㅋㅋ 각 가ㄱ \u1100\u1161"):
        check_promises(trained(name), text)


@pytest.mark.parametrize("name", [name for name in DIGESTS if "morphbpe" in name])
class TestATokenizerForLlms:
    def test_it_has_chat_tokens_reserved_ids_and_a_template(self, name):
        tok = trained(name)
        assert tok.special_tokens == (*CHAT_TOKENS, *(f"[unused{n}]" for n in range(112)))
        template = jinja2.Template(default_chat_template(parts_of(tok).layout))
        messages = [{"role": "user", "content": "안녕"}]
        assert template.render(messages=messages, add_generation_prompt=True) == (
            "<|im_start|>user\n안녕<|im_end|>\n<|im_start|>assistant\n"
        )

    def test_indentation_markdown_and_common_emoji_are_one_token(self, name):
        texts = [*(" " * width for width in range(1, 33)), "\t\t", "```", "###", " **", "😂", "✅"]
        assert set(map(len, trained(name).encode_batch(texts))) == {1}

    def test_a_syllable_takes_at_most_two_tokens(self, name):
        syllables = map(chr, range(ord("가"), ord("힣") + 1))
        assert max(map(len, trained(name).encode_batch(syllables))) == 2

    def test_no_piece_has_a_digit_an_address_or_boilerplate(self, name):
        unwanted = re.compile(r"(?i)[0-9]|\w@\w|\w\.com|egov|excalidraw|the license|[^\s] \Z")
        pieces = [
            piece.decode(errors="ignore") for piece in parts_of(trained(name)).model.piece_bytes()
        ]
        assert list(filter(unwanted.search, pieces)) == []

    def test_only_the_last_pieces_of_the_phrases_span_spaces(self, name):
        pieces = parts_of(trained(name)).model.pieces
        spanning = [number for number, piece in enumerate(pieces) if re.search(r"\w \w", piece)]
        assert bool(spanning) == name.startswith("gpt-phrases")
        assert all(number >= 0.85 * len(pieces) for number in spanning)
