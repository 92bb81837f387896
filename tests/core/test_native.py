"""The native module against the plain Python reference."""

import functools
import random

import pytest
from awkward_text import texts
from conftest import needs_reference, trained
from hypothesis import given
from hypothesis import strategies as st
from promises import ReferenceMecab

from kotok._util import native_module
from kotok.core import engines
from kotok.core.engines import native, reference
from kotok.core.units import UnitRules
from kotok.models import Bpe, ByteBpe, Unigram, WholeUnits, WordPiece
from kotok.models.byte_bpe import spell
from kotok.normalizers import NFD, Jamo
from kotok.pre_tokenizers import Eojeol, Mecab, Syllable
from kotok.stages.layout import Layout
from kotok.text.chunks import CHUNK_CHARS, WHITE_SPACE
from kotok.tokenizer import codec_of

MECAB, REFERENCE_MECAB = UnitRules(Mecab()), UnitRules(ReferenceMecab())


def test_the_native_module_was_built_and_is_used():
    assert native_module.is_built()
    assert not isinstance(engines.for_pre_tokenizer(MECAB), reference.PythonPreTokenizerEngine)


@pytest.mark.parametrize("model", ["+bpe", "+unigram", "+wordpiece", "+bbpe", ""])
def test_every_model_encodes_natively(model):
    assert type(codec_of(trained(f"mecab{model}-650")).model_engine).__module__ == "kotok._native"


@pytest.mark.parametrize("decomposer", [None, Jamo(), NFD()], ids=repr)
@pytest.mark.parametrize(
    ("stage", "twin"),
    [
        pytest.param(Mecab(), ReferenceMecab(), marks=needs_reference),
        (Eojeol(), Eojeol()),
        (Syllable(), Syllable()),
    ],
    ids=repr,
)
def test_units_equal_the_reference(stage, twin, decomposer):
    engine_for = functools.cache(
        lambda *rest: native.for_pre_tokenizer(UnitRules(stage, decomposer, *rest))
    )

    @given(texts, st.booleans(), st.sampled_from([1, 2, 3, 7, 30, CHUNK_CHARS]))
    def check(text, folds, chunk_chars):
        # NFD's table is only ever applied to NFC text.
        text = decomposer.normalize(text) if decomposer else text
        expected = UnitRules(twin, decomposer, folds, chunk_chars).split(text)
        assert engine_for(folds, chunk_chars).split(text) == expected

    check()


@needs_reference
def test_units_equal_the_reference_on_shuffled_korean(sample_lines):
    """Nonsense has many paths of equal cost, so it tests how ties are broken."""
    rng = random.Random(0)
    characters = "".join(sample_lines)
    engine = native.for_pre_tokenizer(MECAB)
    for _ in range(1500):
        pool = rng.choices(characters, k=rng.choice([1, 2, 3, 40]))
        text = "".join(rng.choices(pool, k=rng.randint(1, 60)))
        assert engine.split(text) == REFERENCE_MECAB.split(text)


@needs_reference
@pytest.mark.parametrize(
    "text",
    [
        "사과" * 2500,
        "a" * 5000,
        "학교에서 만났다. " * 600,
        "가" + " " * 70_000 + "나는",
        "🍜" * 2049,
        "\uffff" * 30 + "散瞳",
    ],
    ids=["hangul", "latin", "sentences", "gap", "emoji", "past the table"],
)
def test_long_text_equals_the_reference(text):
    assert native.for_pre_tokenizer(MECAB).split(text) == REFERENCE_MECAB.split(text)


def test_white_space_is_the_same_set_everywhere():
    characters = [chr(code) for code in range(0x10000) if not 0xD800 <= code < 0xE000]
    split = native.for_pre_tokenizer(UnitRules(Eojeol())).split
    cutting = [char for char in characters if len(split(f"a{char}a")) > 1]
    assert cutting == list(WHITE_SPACE) == [char for char in characters if char.isspace()]


@needs_reference
@given(st.lists(texts, max_size=6))
def test_counts_equal_the_reference(batch):
    once = reference.PythonPreTokenizerEngine(REFERENCE_MECAB).count(tuple(batch), 1)
    counted = native.for_pre_tokenizer(MECAB).count(tuple(batch * 100), 4)
    assert counted == {unit: 100 * count for unit, count in once.items()}


# Tiny alphabets and whole-number scores make overlaps, unreachable pieces and ties common.
pieces = st.lists(st.text("ab가 ", min_size=1, max_size=4), min_size=1, max_size=30, unique=True)
bpe_models = pieces.map(Bpe)
unigram_models = pieces.flatmap(
    lambda chosen: st.lists(st.integers(-4, -1), min_size=len(chosen), max_size=len(chosen)).map(
        lambda scores: Unigram(chosen, scores)
    )
)


byte_models = st.lists(
    st.lists(st.sampled_from(list(" ab가".encode())), min_size=2, max_size=4).map(bytes),
    unique=True,
).map(lambda chosen: ByteBpe([spell(piece) for piece in chosen]))
MODELS = {
    "bpe": bpe_models,
    "unigram": unigram_models,
    "bbpe": byte_models,
    "wordpiece": pieces.map(WordPiece),
    "whole": pieces.map(WholeUnits),
}
unit_lists = st.lists(st.text("aab가 🍜", max_size=30), min_size=5).map(
    lambda batch: tuple(unit for text in batch for unit in UnitRules(Eojeol()).split(text))
)


def both_engines(data, kind):
    model = data.draw(MODELS[kind])
    unknown = None if kind == "bbpe" else data.draw(st.sampled_from([None, "<unk>"]))
    layout = Layout(("<s>", "<unk>", "</s>"), unknown_token=unknown)
    return native.for_model(model, layout), reference.PythonModelEngine(model, layout)


@pytest.mark.parametrize("kind", MODELS)
@given(data=st.data(), units=unit_lists)
def test_any_model_equals_the_reference(kind, data, units):
    fast, slow = both_engines(data, kind)
    assert fast.encode(units) == slow.encode(units)


@given(
    pieces=st.lists(st.text("aab ", min_size=2, max_size=5), max_size=40, unique=True),
    units=st.lists(st.text("aab ", min_size=1, max_size=70), min_size=5).map(tuple),
)
def test_byte_level_pieces_may_span_spaces_in_any_order(pieces, units):
    model, layout = ByteBpe(pieces), Layout()
    expected = reference.PythonModelEngine(model, layout).encode(units)
    assert native.for_model(model, layout).encode(units) == expected


@pytest.mark.parametrize("kind", ["bpe", "bbpe", "unigram"])
@given(
    data=st.data(),
    units=unit_lists,
    setting=st.sampled_from([0, 0.1, 0.5, 1]),
    seed=st.integers(0, 2**64 - 1),
)
def test_any_sample_equals_the_reference(kind, data, units, setting, seed):
    fast, slow = both_engines(data, kind)
    assert fast.sample(units, setting, seed) == slow.sample(units, setting, seed)
