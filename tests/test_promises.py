"""The five promises, on generated text."""

import pickle
import unicodedata
import warnings
from itertools import groupby

import pytest
from awkward_text import MARKERS, texts
from conftest import needs_reference, trained
from hypothesis import given, settings
from hypothesis import strategies as st

import kotok
from kotok.engines import reference
from kotok.pre_tokenizers.units import split_units

EXACT = ["none+mecab+bpe-700", "none+eojeol+unigram-680"]
COMPOSING = ["mecab+bpe-32k", "mecab+unigram-680", "eojeol+bpe-700"]
every_strategy = pytest.mark.parametrize("strategy", EXACT + COMPOSING)


def nfc(text):
    return unicodedata.normalize("NFC", text)


def bytes_of(piece):
    if piece.startswith("<0x"):
        return bytes([int(piece[3:5], 16)])
    return piece.replace("▁", " ").encode()


@every_strategy
@given(text=texts)
def test_nothing_is_lost(strategy, text):
    tok = trained(strategy)
    expected = text if strategy in EXACT else nfc(text)
    assert tok.decode(tok.encode(text)) == expected == tok.normalize(text)


@pytest.mark.parametrize("strategy", EXACT)
def test_every_code_point_round_trips(strategy):
    text = "".join(chr(code) for code in range(0x110000) if not 0xD800 <= code < 0xE000)
    assert trained(strategy).decode(trained(strategy).encode(text)) == text


@every_strategy
@given(before=texts, surrogate=st.integers(0xD800, 0xDFFF), after=texts)
@settings(max_examples=25)
def test_a_lone_surrogate_is_reported_at_its_position(strategy, before, surrogate, after):
    tok = trained(strategy)
    text = before + chr(surrogate) + after
    for method in (tok.encode, tok.tokenize, tok.align, tok.normalize):
        with pytest.raises(kotok.KotokError, match=f"at position {len(before)};"):
            method(text)
    with pytest.raises(kotok.KotokError, match=f"index 1 .* at position {len(before)};"):
        tok.encode_batch(["좋아", text])


@every_strategy
@given(text=texts)
def test_offsets_cover_the_text_in_order(strategy, text):
    tok = trained(strategy)
    encoding = tok.align(text)
    assert encoding.ids == tok.encode(text)
    assert encoding.pieces == tok.tokenize(text)
    assert len(encoding.offsets) == len(encoding.word_ids) == len(encoding)
    last_start = covered = 0
    for start, end in encoding.offsets:
        assert last_start <= start <= covered <= end
        last_start, covered = start, end
    assert covered == len(text)


@pytest.mark.parametrize("strategy", EXACT)
@given(text=texts)
def test_the_pieces_of_a_span_spell_it(strategy, text):
    encoding = trained(strategy).align(text)
    tokens = zip(encoding.offsets, encoding.pieces, strict=True)
    for number, ((start, end), group) in enumerate(groupby(tokens, key=lambda token: token[0])):
        spelled = b"".join(bytes_of(piece) for _, piece in group).decode()
        assert spelled == (" " if number == 0 else "") + text[start:end]


@pytest.mark.parametrize("strategy", COMPOSING)
@given(text=texts)
def test_a_span_holds_the_source_of_its_piece(strategy, text):
    encoding = trained(strategy).align(text)
    for piece, (start, end) in zip(encoding.pieces, encoding.offsets, strict=True):
        assert bytes_of(piece) in (" " + nfc(text[start:end])).encode()


@every_strategy
@given(text=texts)
def test_word_ids_count_eojeols(strategy, text):
    tok = trained(strategy)
    encoding = tok.align(text)
    words = {}
    for word_id, piece in zip(encoding.word_ids, encoding.pieces, strict=True):
        words[word_id] = words.get(word_id, b"") + bytes_of(piece)
    assert words.pop(None, b"").decode().strip() == ""
    spelled = [(number, word.decode().removeprefix(" ")) for number, word in words.items()]
    assert spelled == list(enumerate(tok.normalize(text).split()))


@every_strategy
@given(before=texts, marker=st.sampled_from(MARKERS), after=texts)
def test_text_stays_text(strategy, before, marker, after):
    tok = trained(strategy)
    ids = tok.encode(before + marker + after)
    assert min(ids) >= len(tok.special_tokens)
    assert tok.decode(ids) == tok.normalize(before + marker + after)


@needs_reference
@every_strategy
@given(text=texts)
def test_no_token_crosses_a_cut(strategy, text):
    tok = trained(strategy)
    pieces = iter(tok.tokenize(text))
    for unit in split_units(tok.normalize(text), tok._parts.pre_tokenizer):
        spelled = b""
        while len(spelled) < len(unit.encode()):
            spelled += bytes_of(next(pieces))
        assert spelled == unit.encode()


@every_strategy
@given(batch=st.lists(texts, max_size=8), threads=st.sampled_from([None, 1, 2, 7]))
@settings(max_examples=25)
def test_a_batch_gives_the_ids_of_single_texts(strategy, batch, threads):
    tok = trained(strategy)
    # Repeated, because a small batch is not worth a second thread.
    assert tok.encode_batch(batch * 200, threads) == [tok.encode(text) for text in batch] * 200


@every_strategy
def test_reloaded_and_unpickled_give_the_same_ids(strategy, tmp_path):
    tok = trained(strategy)
    tok.save(tmp_path / "tok.json")
    reloaded, unpickled = kotok.load(tmp_path / "tok.json"), pickle.loads(pickle.dumps(tok))

    @given(texts)
    def check(text):
        assert reloaded.encode(text) == unpickled.encode(text) == tok.encode(text)

    check()


@needs_reference
@every_strategy
def test_the_reference_gives_the_same_ids(strategy):
    tok = trained(strategy)
    twin = reference.encoder(tok._parts.pre_tokenizer, tok._parts.model, len(tok.special_tokens))

    @given(texts)
    def check(text):
        assert twin.encode((tok.normalize(text),), 1) == [tok.encode(text)]

    check()


@pytest.mark.parametrize("strategy", ["mecab+bpe-900", "none+eojeol+unigram-900"])
@given(corpus=st.lists(texts, min_size=1, max_size=8).filter(lambda c: "".join(c).strip()))
@settings(max_examples=40)
def test_training_on_any_text_repeats_and_loses_nothing(strategy, corpus):
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "the corpus is too small")
        first = kotok.train(corpus * 100, strategy, threads=1)
        second = kotok.train(reversed(corpus * 100), strategy, threads=3)
    assert first._to_bytes() == second._to_bytes()
    for text in corpus:
        assert first.decode(first.encode(text)) == first.normalize(text)
