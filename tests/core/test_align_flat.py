"""`Tokenizer.align_flat` gives the numbers of `align`, as arrays."""

import functools
import pickle
import unicodedata

import pytest
from awkward_text import texts
from conftest import train_small, trained
from hypothesis import given
from hypothesis import strategies as st

import kotok
from kotok import KotokError

# NFC replaces the first two in place, and moves the characters after the others.
CHANGED_BY_NFC = [
    "\uf914원",
    "\u2329책\u232a",
    unicodedata.normalize("NFD", "한 글"),
    "e\u0301 \u2adc",
]


@functools.cache
def tokenizer(strategy):
    return trained(strategy, byte_fallback=strategy != "mecab-400")


def assert_same_as_align(tok, flat, batch, **special):
    expected = [tok.align(text, **special) for text in batch]
    assert flat.lengths.tolist() == list(map(len, expected))
    assert flat.ids.tolist() == [one for text in expected for one in text.ids]
    assert flat.offsets.tolist() == [list(span) for text in expected for span in text.offsets]
    words = [word for text in expected for word in text.word_ids]
    assert flat.word_ids.tolist() == [-1 if word is None else word for word in words]
    assert [array.dtype.name for array in flat] == ["uint32", "int64", "int64", "int64"]
    assert flat.offsets.shape == (len(flat.ids), 2)


@pytest.mark.parametrize(
    "strategy", ["mecab+bpe-650", "jamo+mecab+bpe-650", "lower+mecab+bpe-650", "mecab-400"]
)
@given(
    batch=st.lists(texts | st.sampled_from(CHANGED_BY_NFC), max_size=3),
    bos=st.sampled_from([None, "[CLS]"]),
    eos=st.sampled_from([None, "[SEP]"]),
)
def test_the_arrays_hold_what_align_gives(strategy, batch, bos, eos):
    tok = tokenizer(strategy)
    assert_same_as_align(tok, tok.align_flat(batch, bos=bos, eos=eos), batch, bos=bos, eos=eos)


def test_threads_and_long_texts_change_nothing(sample_lines):
    tok, text = kotok.load("jamo-500"), "\n".join(sample_lines)
    long = text * (70_000 // len(text) + 1)
    batch = [*sample_lines, long, *CHANGED_BY_NFC, ""]
    assert_same_as_align(tok, tok.align_flat(batch, 3, eos="[EOS]"), batch, eos="[EOS]")


def test_an_iterator_is_read_in_batches(shipped, sample_lines, monkeypatch):
    monkeypatch.setattr("kotok._util.texts.BATCH_CHARS", 100)
    for batch in ([], [*sample_lines, *CHANGED_BY_NFC]):
        flat = shipped.align_flat(iter(batch))
        assert_same_as_align(shipped, pickle.loads(pickle.dumps(flat)), batch)


@pytest.mark.parametrize("strategy", ["mecab+bpe-650", "lower+mecab+bpe-650"])
def test_a_bad_text_is_named(strategy):
    for bad, message in [
        ("글", "align_flat takes a list.*use align for one text"),
        (["글", None], "at index 1 "),
        (["글", "\ud800"], "at index 1 has a lone surrogate"),
    ]:
        with pytest.raises(KotokError, match=message):
            tokenizer(strategy).align_flat(bad)


def test_a_users_decomposer_may_have_long_spellings(own_registry):
    @kotok.register
    class Keystrokes(kotok.normalizers.Jamo):
        name = "my_keystrokes"

        def spellings(self):
            return {ord("괜"): "rhoss"}

        def recompose(self, spelled):
            return spelled.replace("rhoss", "괜")

    tok = train_small(["괜찮다"] * 2, "my_keystrokes+eojeol-1k")
    assert tok.align("괜찮다 괜찮다").offsets == [(0, 3), (3, 7)]
    assert tok.align_flat(["괜찮다 괜찮다"]).offsets.tolist() == [[0, 3], [3, 7]]
