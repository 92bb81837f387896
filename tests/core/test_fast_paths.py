"""The native module's fast paths give the same results as plain Python."""

import functools
import gc
import json
import random
import signal
import subprocess
import sys
import unicodedata
from itertools import chain

import pytest
from awkward_text import texts
from conftest import trained
from hypothesis import example, given
from hypothesis import strategies as st

from kotok import KotokError
from kotok._native import to_json
from kotok.core.engines import native, reference
from kotok.core.sampling import seed_for
from kotok.models import Bpe, Unigram
from kotok.normalizers import NFC
from kotok.normalizers.unicode_forms import STABLE_RANGES, _source_spans
from kotok.stages.layout import Layout
from kotok.tokenizer import codec_of

LAYOUT = Layout(("<s>",))


@functools.cache
def tokenizer(name):
    strategy, _, form = name.partition(" ")
    options = {"unknown": {"byte_fallback": False}, "token": {"spaces": "token"}}.get(form, {})
    tok = trained(strategy, **options)
    return tok.standalone() if form == "standalone" else tok


NAMES = [
    "mecab+bpe-650",
    "mecab+bpe-650 standalone",
    "mecab+bpe-650 token",
    "none+eojeol+bbpe-650",
    "eojeol+bbpe-650 token",
    "eojeol+unigram-400 unknown",
    "mecab-nouns+bpe-700",
    "mecab-nouns+bpe-700 standalone",
    "jamo+mecab+bpe-650 standalone",
    "syllable-600",
    "jamo+mecab+bpe-650",
    "nfd+eojeol+bbpe-650 token",
]


def test_nfc_never_touches_a_stable_character():
    stable = {chr(code) for first, last in STABLE_RANGES for code in range(first, last + 1)}
    assert all(unicodedata.is_normalized("NFC", char) for char in stable)
    starts = {unicodedata.normalize("NFD", char)[0] for char in stable}
    assert not any(map(unicodedata.combining, starts))
    decomposed = (unicodedata.normalize("NFD", chr(code)) for code in range(sys.maxunicode + 1))
    joining = {
        parts[-1]
        for parts in decomposed
        if len(parts) > 1 and len(unicodedata.normalize("NFC", parts)) == 1
    }
    assert not joining & starts


def test_nfc_never_splits_a_character_into_stable_ones():
    stable = {chr(code) for first, last in STABLE_RANGES for code in range(first, last + 1)}
    forms = (unicodedata.normalize("NFC", chr(code)) for code in range(0x30000))
    assert not [form for form in forms if len(form) > 1 and stable.issuperset(form)]


@given(st.lists(texts | st.just("가나다라" * 5), max_size=5).map("".join))
def test_composing_by_stretches_equals_nfc(text):
    encoder = codec_of(tokenizer(NAMES[0])).native
    assert encoder.normalize(text) == unicodedata.normalize("NFC", text)
    assert NFC().source_spans(text) == _source_spans("NFC", text, 0)


@pytest.mark.parametrize("name", [*NAMES, "nfkc+lower+mecab+bpe-650"])
@given(text=texts)
@example(text="ＡB 가\xa0\xa0나 \xa0")
@example(text="\uf914 A")
def test_offsets_equal_the_reference(name, text):
    tok = tokenizer(name)
    encoding = tok.align(text)
    assert (encoding.ids, encoding.offsets, encoding.word_ids) == codec_of(tok).align(text)
    assert encoding.pieces == tok.tokenize(text)


@pytest.mark.parametrize("name", NAMES[2:6])
@given(ids=st.lists(st.integers(0, 399)), keep_special=st.booleans())
def test_any_ids_decode_as_in_the_reference(name, ids, keep_special):
    token_bytes = codec_of(tokenizer(name)).token_bytes
    expected = token_bytes.decode_in_python(ids, keep_special)
    assert token_bytes.decode_natively(ids, keep_special) == expected


@pytest.mark.parametrize("name", NAMES)
def test_a_text_that_is_spread_over_jobs_keeps_its_ids(name, sample_lines):
    tok, rng = tokenizer(name), random.Random(0)
    odd = ["\n", " \r\n\n ", "  ", " " * 3000, "가" * 2500, "🍜", "\u1100\u1161", "\u3000"]
    words = " ".join(sample_lines).split()
    batch = [
        "".join(rng.choice(odd if rng.random() < 0.01 else words) + " " for _ in range(count))
        for count in (0, 9000, 3, 0, 700, 2000)
    ]
    codec = codec_of(tok)
    expected = [codec.model_engine.encode(codec.units(tok.normalize(text))) for text in batch]
    assert list(map(tok.encode, batch)) == expected
    framed = [[2, *ids, 3] for ids in expected]
    bos, eos = tok.special_tokens[2:4]
    for threads in (1, 5):
        assert tok.encode_batch(batch, threads, bos=bos, eos=eos) == framed
        ids, lengths = tok.encode_flat(batch, threads, bos=bos, eos=eos)
        assert (ids.tolist(), lengths.tolist()) == ([*chain(*framed)], [*map(len, framed)])


@pytest.mark.parametrize("strategy", ["mecab+bpe-650", "lower+mecab+bpe-650", "regex+bpe-650"])
def test_flat_ids_are_the_lists_end_to_end(strategy, sample_lines, monkeypatch):
    monkeypatch.setattr("kotok._util.texts.BATCH_CHARS", 100)
    tok = tokenizer(strategy)
    for batch in ([], [""], ["", *sample_lines, ""]):
        for eos, given_as in ((None, list), ("[EOS]", iter)):
            rows = tok.encode_batch(batch, eos=eos)
            ids, lengths = tok.encode_flat(given_as(batch), eos=eos)
            assert (ids.tolist(), lengths.tolist()) == ([*chain(*rows)], [*map(len, rows)])
            assert (ids.dtype.name, lengths.dtype.name) == ("uint32", "int64")
            assert ids.flags.writeable
    for bad, message in (("글", "encode_flat takes a list"), (["글", None], "at index 1 ")):
        with pytest.raises(KotokError, match=message):
            tok.encode_flat(bad)


@pytest.mark.parametrize("seed", range(12))
def test_long_pieces_and_long_units_equal_the_reference(seed):
    rng = random.Random(seed)

    def word(longest):
        return "".join(rng.choices("aaab", k=rng.randint(1, longest)))

    pieces = [*dict.fromkeys(word(rng.choice([2, 4, 12, 24])) for _ in range(400))]
    pieces = [piece for piece in pieces if piece != "b" or seed % 4]
    step = [1, 1 / 128, 0.1][seed % 3]
    scores = [step * rng.randint(-30, 3) for _ in pieces]
    short = [word(40) + "가" * (rng.random() < 0.1) for _ in range(150)]
    for model, longest in ((Bpe(pieces), 600), (Unigram(pieces, scores), 4000)):
        units = (*short, word(longest), *short[:9])
        expected = reference.PythonModelEngine(model, LAYOUT).encode(units)
        assert native.for_model(model, LAYOUT).encode(units) == expected


@pytest.mark.parametrize("options", [["--ids"], ["--eos", "[EOS]"]])
def test_the_command_writes_the_same_without_the_module(options, sample_lines):
    def output(setup):
        program = f"import sys; {setup}; from kotok.cli import main; sys.exit(main())"
        command = [sys.executable, "-c", program, "encode", "-t", "eojeol+bpe-32k", *options]
        text = "\n".join(["", *sample_lines, "", "a\t🍜" + " " * 40, "대한민국임시정부" * 9])
        return subprocess.run(command, input=text.encode(), capture_output=True, check=True).stdout

    with_module = output("pass")
    assert with_module.count(b"\n") == len(sample_lines) + 4
    assert with_module == output("sys.modules['kotok._native'] = None")


def test_the_collector_is_left_as_it_was(shipped):
    try:
        for switch in (gc.disable, gc.enable):
            switch()
            shipped.encode_batch(["비가 온다"])
            shipped.align("비가 온다")
            assert gc.isenabled() == (switch is gc.enable)
    finally:
        gc.enable()


@pytest.mark.skipif(not hasattr(signal, "setitimer"), reason="needs a timer signal")
@pytest.mark.parametrize("threads", [1, 2])
def test_a_signal_is_seen_within_a_long_text(shipped, threads):
    calls = []

    def on_timer(*_):
        # After the call, Python would run this only once for all the signals.
        calls.append(shipped.encode("비"))
        if len(calls) == 2:
            raise KeyboardInterrupt

    text = "a " * 4_000_000
    before = signal.signal(signal.SIGPROF, on_timer)
    try:
        with pytest.raises(KeyboardInterrupt):
            signal.setitimer(signal.ITIMER_PROF, 0.005, 0.005)
            shipped.encode_batch([text], threads)
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
        signal.signal(signal.SIGPROF, before)
    assert shipped.encode("비") == calls[0]


@given(st.lists(st.none() | texts | st.integers(0, 2**40) | st.tuples(st.integers(0, 9))))
def test_json_reads_back_as_that_of_the_json_module(values):
    assert json.loads(to_json(values)) == json.loads(json.dumps(values))


@pytest.mark.parametrize("name", ["jamo+mecab+bpe-650", "eojeol+unigram-400 unknown"])
@given(text=texts, seed=st.integers(0, 9))
def test_sampling_a_whole_text_equals_sampling_its_units(name, text, seed):
    tok = tokenizer(name)
    codec, normalized = codec_of(tok), tok.normalize(text)
    expected = codec.model_engine.sample(codec.units(normalized), 0.1, seed_for(normalized, seed))
    assert tok.sample(text, seed=seed) == expected
