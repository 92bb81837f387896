"""`Tokenizer.decode_stream`, on own and foreign tokenizers."""

import re
import unicodedata

import numpy as np
import pytest
from awkward_text import texts
from conftest import trained
from hub_models import hub_folder
from hypothesis import given, settings
from hypothesis import strategies as st
from other_tokenizers import LINES, OTHERS
from tokenizers import Tokenizer, decoders, models

import kotok
from kotok import KotokError
from kotok.foreign.hugging_face import HuggingFaceTokenizer
from kotok.tokenizer import codec_of

TOKENIZERS = {
    "bpe": lambda: trained("mecab+bpe-700"),
    "bbpe": lambda: trained("mecab+bbpe-700"),
    "nouns": lambda: trained("mecab-nouns+bpe-900"),
    "jamo": lambda: trained("jamo-500"),
    "jamo+bbpe": lambda: trained("jamo+eojeol+bbpe-500"),
    "nfd": lambda: trained("nfd+eojeol+bpe-500"),
    "none": lambda: trained("none+eojeol+wordpiece-700", spaces="token", byte_fallback=False),
    **OTHERS,
}


def streamed(tok, ids, **options):
    stream = tok.decode_stream(**options)
    return [*map(stream.push, ids), stream.finish()]


def awkward_ids(tok):
    """Mix the ids of real text, the same with gaps, runs of one id, special tokens and noise."""
    encoded = texts.map(tok.encode)
    special = [tok.piece_to_id(token) for token in tok.special_tokens]
    any_id = st.integers(0, tok.vocab_size - 1) | st.sampled_from(special + tok.encode("가  꽃🍜é"))
    parts = st.one_of(
        encoded,
        st.builds(lambda ids, step: ids[step % 2 :: step], encoded, st.integers(1, 3)),
        st.builds(lambda token_id, count: [token_id] * count, any_id, st.integers(1, 20)),
        st.lists(any_id, max_size=8),
    )
    return st.lists(parts, max_size=5).map(lambda lists: [i for ids in lists for i in ids])


@pytest.mark.parametrize("name", TOKENIZERS)
@settings(max_examples=settings().max_examples // 3)
@given(data=st.data(), keep_special=st.booleans())
def test_the_parts_join_to_the_decoded_text(name, data, keep_special):
    tok = TOKENIZERS[name]()
    ids = data.draw(awkward_ids(tok))
    parts = streamed(tok, ids, keep_special=keep_special)
    assert "".join(parts) == tok.decode(ids, keep_special=keep_special)


@pytest.mark.parametrize("name", TOKENIZERS)
def test_no_syllable_is_split_and_little_is_held_back(name):
    tok = TOKENIZERS[name]()
    for line in [line for line in LINES if not re.search("[ㄱ-ㅣ]", line)][:20]:
        *parts, rest = streamed(tok, tok.encode(unicodedata.normalize("NFD", f"{line} 끝 .")))
        assert not any(re.match("[\u1160-\u11ff]", part) for part in parts)
        assert len(rest) <= (6 if name == "llama_style" else 1)


def test_a_syllable_waits_for_its_bytes_and_for_any_final_consonant():
    small, jamo = trained("mecab+bpe-700"), trained("jamo-500")
    assert streamed(small, small.encode("뷁")) == ["", "", "", "뷁", ""]
    ids = list(map(jamo.piece_to_id, unicodedata.normalize("NFD", "꽃가나")))
    assert streamed(jamo, ids) == ["", "", "꽃", "", "", "가", "", "나"]
    old = "\u1112\u119e\u11ab"
    assert [part for part in streamed(small, small.encode(old)) if part] == [old]


@pytest.mark.parametrize("name", OTHERS)
def test_the_work_for_an_id_does_not_grow(name, monkeypatch):
    tok = OTHERS[name]()
    decoded, decode = [], codec_of(tok).decode
    monkeypatch.setattr(
        codec_of(tok), "decode", lambda ids, keep: decoded.append(len(ids)) or decode(ids, keep)
    )
    runs = [[token_id] * 500 for token_id in {0, 1, 200 % tok.vocab_size, *tok.encode("가 가")}]
    runs += [[tok.piece_to_id("▁")] * 500 + tok.encode("가")] if "▁" in tok else []
    for ids in [*runs, tok.encode(" ".join(LINES[:20])), tok.encode("🍜" * 200)]:
        decoded.clear()
        text = "".join(streamed(tok, ids))
        assert sum(decoded) < 20 * len(ids) + 100
        assert text == tok.decode(ids)


def test_spaces_after_a_special_token_are_stripped_as_decode_does():
    tok = OTHERS["sentencepiece_bpe"]()
    ids = [*tok.encode("비", eos="</s>"), *[tok.piece_to_id("▁")] * 40, *tok.encode("눈")]
    assert "".join(streamed(tok, ids, keep_special=True)) == tok.decode(ids, keep_special=True)


def test_a_stream_takes_a_prompt_and_arrays_and_starts_again(shipped):
    stream = shipped.decode_stream()
    prompt, answer = shipped.encode("비가", bos="[BOS]"), shipped.encode("온다")
    assert stream.push(np.array(prompt)) == "비가"
    assert stream.push(np.int64(answer[0])) == " 온다"
    for wrong in (-100, 32_000, 1.5, "가", [[1]]):
        with pytest.raises(KotokError):
            stream.push(wrong)
    assert stream.finish() == ""
    assert stream.push(answer) == "온다"


def test_a_decoder_that_rewrites_its_text_is_refused():
    backend = Tokenizer(models.BPE({"a": 0, "b": 1}, []))
    backend.decoder = decoders.Sequence([decoders.Fuse(), decoders.Replace("ab", "c")])
    with pytest.raises(KotokError, match="cannot stream"):
        streamed(HuggingFaceTokenizer(backend.to_str(), "odd"), [0, 1])


@pytest.mark.optional
def test_gpt2_streams_whole_syllables():
    tok = kotok.load(hub_folder("openai-community/gpt2"))
    assert [part for part in streamed(tok, tok.encode("꽃이")) if part] == ["꽃", "이"]
