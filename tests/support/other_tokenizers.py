"""Small tokenizers of other libraries, one for each way of decoding."""

import base64
import functools
import io
import unicodedata

import sentencepiece
from conftest import SAMPLE
from tokenizers import Tokenizer, decoders, models, normalizers, pre_tokenizers, trainers

from kotok.foreign.hugging_face import HuggingFaceTokenizer
from kotok.foreign.kortok import KortokTokenizer
from kotok.foreign.sentencepiece_model import SentencePieceTokenizer
from kotok.foreign.tiktoken_ranks import TiktokenTokenizer
from kotok.stages.layout import BYTE_PIECES, DEFAULT_SPECIAL_TOKENS

TEXT = SAMPLE.read_text(encoding="utf-8")
LINES = TEXT.splitlines()


def ids_by_piece(pieces):
    return {piece: token_id for token_id, piece in enumerate(pieces)}


def byte_level():
    backend = Tokenizer(models.BPE())
    backend.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
    backend.decoder = decoders.ByteLevel()
    alphabet = pre_tokenizers.ByteLevel.alphabet()
    options = {"vocab_size": 600, "initial_alphabet": alphabet, "show_progress": False}
    backend.train_from_iterator(LINES, trainers.BpeTrainer(**options))
    backend.add_special_tokens(["<|endoftext|>"])
    return HuggingFaceTokenizer(backend.to_str(), "byte-level")


def llama_style():
    pieces = ["<s>", "</s>", *BYTE_PIECES, "▁", *sorted(set(TEXT[:300]) - {" "})]
    backend = Tokenizer(models.BPE(ids_by_piece(pieces), [], byte_fallback=True))
    backend.pre_tokenizer = pre_tokenizers.Metaspace()
    steps = [decoders.Replace("▁", " "), decoders.ByteFallback(), decoders.Fuse()]
    backend.decoder = decoders.Sequence([*steps, decoders.Strip(" ", 1, 0)])
    backend.add_special_tokens(pieces[:2])
    return HuggingFaceTokenizer(backend.to_str(), "llama-style")


def bert_style():
    letters = sorted(set(unicodedata.normalize("NFD", TEXT)) - set(" \n"))
    pieces = [*DEFAULT_SPECIAL_TOKENS, *letters, *(f"##{letter}" for letter in letters)]
    backend = Tokenizer(models.WordPiece(ids_by_piece(pieces), unk_token="[UNK]"))
    backend.normalizer = normalizers.BertNormalizer()
    backend.pre_tokenizer = pre_tokenizers.BertPreTokenizer()
    backend.decoder = decoders.WordPiece()
    backend.add_special_tokens(list(DEFAULT_SPECIAL_TOKENS))
    return HuggingFaceTokenizer(backend.to_str(), "bert-style")


def sentencepiece_bpe():
    model = io.BytesIO()
    options = {"model_type": "bpe", "vocab_size": 700, "byte_fallback": True, "minloglevel": 2}
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=iter(LINES), model_writer=model, **options
    )
    return SentencePieceTokenizer(model.getvalue(), "bpe")


def tiktoken_ranks():
    # Some tokens end one syllable and start the next.
    tokens = [bytes([byte]) for byte in range(256)] + [b"\x80\xea", b"\x90\xec", b" \xec"]
    lines = (b"%s %d\n" % (base64.b64encode(token), rank) for rank, token in enumerate(tokens))
    return TiktokenTokenizer(b"".join(lines), "ranks", "cl100k_base")


def kortok_jamo():
    letters = sorted(set(unicodedata.normalize("NFKD", TEXT + "가é")) - set(" \t\n"))
    lines = "\n".join([*DEFAULT_SPECIAL_TOKENS, "▁", *letters])
    return KortokTokenizer({"tok.vocab": lines.encode()}, "jamo")


OTHERS = {
    make.__name__: functools.cache(make)
    for make in (
        byte_level,
        llama_style,
        bert_style,
        sentencepiece_bpe,
        tiktoken_ranks,
        kortok_jamo,
    )
}
