"""`Tokenizer.vocab`, for own and foreign tokenizers."""

import pytest
from conftest import trained
from other_tokenizers import OTHERS
from tokenizers import Tokenizer, models

from kotok.foreign.hugging_face import HuggingFaceTokenizer


@pytest.mark.parametrize("name", ["mecab+bpe-8k", "jamo-500", "gpt+morphbpe-700", *OTHERS])
def test_vocab_agrees_with_the_lookups(name):
    tok = OTHERS[name]() if name in OTHERS else trained(name)
    vocab = tok.vocab()
    assert list(vocab.values()) == list(range(tok.vocab_size))
    for piece, token_id in vocab.items():
        assert (tok.id_to_piece(token_id), tok.piece_to_id(piece)) == (piece, token_id)
    assert [vocab[piece] for piece in tok.tokenize("비가 온다")] == tok.encode("비가 온다")


def test_unused_ids_are_left_out():
    backend = Tokenizer(models.WordLevel({"b": 5, "?": 0, "a": 2}, unk_token="?"))
    vocab = HuggingFaceTokenizer(backend.to_str(), "gaps").vocab()
    assert list(vocab.items()) == [("?", 0), ("a", 2), ("b", 5)]


def test_changing_the_dict_does_not_change_the_tokenizer(shipped):
    shipped.vocab().clear()
    assert shipped.piece_to_id("[CLS]") == shipped.vocab()["[CLS]"] == 4
