"""The five promises, on generated text."""

import pickle

import pytest
from awkward_text import MARKERS, texts
from conftest import needs_reference, train_small, trained
from hypothesis import given, settings
from hypothesis import strategies as st
from promises import check_promises, nfc, reference_ids

import kotok
from kotok.own_tokenizer import to_bytes

CASES = {
    "mecab+bpe-32k": {},
    "none+mecab+bpe-700": {},
    "none+eojeol+unigram-680": {},
    "none+jamo+mecab+wordpiece-700": {},
    "none+jamo-content+mecab+bpe-700": {"spaces": "token"},
    "none+regex+bbpe-700": {},
    "nfd+eojeol+bpe-700": {},
    "nfkc+lower+repeats+mecab+unigram-650": {},
    "lower+nfd+syllable-350": {"spaces": "token"},
    "jamo+mecab-200": {"byte_fallback": False},
    "none+eojeol+bpe-500": {"byte_fallback": False, "spaces": "token"},
    "none+mecab-600": {},
    "byte-263": {"spaces": "token"},
}


@pytest.fixture(scope="module", params=CASES)
def tok(request):
    return trained(request.param, **CASES[request.param])


@given(before=texts, marker=st.sampled_from(["", *MARKERS]), after=texts)
def test_text_is_kept_placed_and_left_as_text(tok, before, marker, after):
    check_promises(tok, before + marker + after)


@pytest.mark.parametrize(
    "strategy",
    [
        "none+mecab+bpe-700",
        "none+eojeol+unigram-680",
        "none+jamo+eojeol+bbpe-700",
        "nfd+eojeol-500",
    ],
)
def test_every_code_point_round_trips(strategy):
    tok = trained(strategy)
    text = "".join(chr(code) for code in range(0x110000) if not 0xD800 <= code < 0xE000)
    assert tok.decode(tok.encode(text)) == (text if "none" in strategy else nfc(text))


@given(before=texts, surrogate=st.integers(0xD800, 0xDFFF), after=texts)
@settings(max_examples=15)
def test_a_lone_surrogate_is_reported_at_its_position(tok, before, surrogate, after):
    text = before + chr(surrogate) + after
    for method in (tok.encode, tok.tokenize, tok.align, tok.normalize):
        with pytest.raises(kotok.KotokError, match=f"at position {len(before)};"):
            method(text)
    with pytest.raises(kotok.KotokError, match=f"index 1 .* at position {len(before)};"):
        tok.encode_batch(["좋아", text])


@given(batch=st.lists(texts, max_size=8), threads=st.sampled_from([None, 1, 2, 7]))
@settings(max_examples=15)
def test_a_batch_gives_the_ids_of_single_texts(tok, batch, threads):
    # Repeated, because a small batch is not worth a second thread.
    assert tok.encode_batch(batch * 200, threads) == [tok.encode(text) for text in batch] * 200


def test_reloaded_and_unpickled_give_the_same_ids(tok, tmp_path):
    tok.save(tmp_path / "tok.json")
    reloaded, unpickled = kotok.load(tmp_path / "tok.json"), pickle.loads(pickle.dumps(tok))

    @given(texts)
    @settings(max_examples=50)
    def check(text):
        assert reloaded.encode(text) == unpickled.encode(text) == tok.encode(text)

    check()
    assert repr(reloaded) == repr(tok)


@needs_reference
@given(text=texts)
def test_the_reference_gives_the_same_ids(tok, text):
    assert tok.encode(text) == reference_ids(tok, text)


@pytest.mark.parametrize(
    "strategy",
    ["mecab+bpe", "none+eojeol+unigram", "jamo+regex+wordpiece", "none+eojeol+bbpe", "none+eojeol"],
)
@given(
    corpus=st.lists(texts, min_size=1, max_size=8).filter(lambda c: "".join(c).strip()),
    spaces=st.sampled_from(["fold", "token"]),
)
@settings(max_examples=40)
def test_training_on_any_text_repeats_and_loses_nothing(strategy, corpus, spaces):
    first = train_small(corpus * 100, f"{strategy}-900", spaces=spaces, threads=1)
    second = train_small(reversed(corpus * 100), f"{strategy}-900", spaces=spaces, threads=3)
    assert to_bytes(first) == to_bytes(second)
    for text in corpus:
        check_promises(first, text)
