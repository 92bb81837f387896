"""The native module against the plain Python reference."""

import importlib
import random

import pytest
from awkward_text import texts
from conftest import needs_reference
from hypothesis import given
from hypothesis import strategies as st

from kotok.engines import best_engine, native, reference
from kotok.models import Bpe, Unigram
from kotok.pre_tokenizers import Eojeol, Mecab
from kotok.pre_tokenizers.units import CHUNK_CHARS, WHITE_SPACE, split_units


def test_the_native_module_was_built_and_serves():
    assert best_engine() is importlib.import_module("kotok.engines.native")


@pytest.mark.parametrize(
    "stage", [pytest.param(Mecab(), marks=needs_reference), Eojeol()], ids=repr
)
@given(text=texts, chunk_chars=st.sampled_from([1, 2, 3, 7, 30, CHUNK_CHARS]))
def test_units_equal_the_reference(stage, text, chunk_chars):
    assert native.splitter(stage, chunk_chars).split(text) == split_units(text, stage, chunk_chars)


@needs_reference
def test_units_equal_the_reference_on_shuffled_korean(sample_lines):
    """Nonsense has many paths of equal cost, so it tries the tie rule."""
    rng = random.Random(0)
    characters = "".join(sample_lines)
    splitter = native.splitter(Mecab())
    for _ in range(1500):
        pool = rng.choices(characters, k=rng.choice([1, 2, 3, 40]))
        text = "".join(rng.choices(pool, k=rng.randint(1, 60)))
        assert splitter.split(text) == split_units(text, Mecab())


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
    assert native.splitter(Mecab()).split(text) == split_units(text, Mecab())


def test_white_space_is_the_same_set_everywhere():
    characters = [chr(code) for code in range(0x10000) if not 0xD800 <= code < 0xE000]
    split = native.splitter(Eojeol()).split
    cutting = [char for char in characters if len(split(f"a{char}a")) > 1]
    assert cutting == list(WHITE_SPACE) == [char for char in characters if char.isspace()]


@needs_reference
@given(st.lists(texts, max_size=6))
def test_counts_equal_the_reference(batch):
    once = reference.splitter(Mecab()).count(tuple(batch), 1)
    counted = native.splitter(Mecab()).count(tuple(batch * 100), 4)
    assert counted == {unit: 100 * count for unit, count in once.items()}


# Tiny alphabets and whole-number scores make overlaps, unreachable pieces and ties common.
pieces = st.lists(st.text("ab가 ", min_size=1, max_size=4), min_size=1, max_size=30, unique=True)
bpe_models = pieces.map(Bpe)
unigram_models = pieces.flatmap(
    lambda chosen: st.lists(st.integers(-4, -1), min_size=len(chosen), max_size=len(chosen)).map(
        lambda scores: Unigram(chosen, scores)
    )
)


@pytest.mark.parametrize("models", [bpe_models, unigram_models], ids=["bpe", "unigram"])
@given(data=st.data(), batch=st.lists(st.text("aab가 🍜", max_size=30), min_size=5).map(tuple))
def test_any_model_equals_the_reference(models, data, batch):
    model = data.draw(models)
    expected = reference.encoder(Eojeol(), model, 3).encode(batch, 1)
    assert native.encoder(Eojeol(), model, 3).encode(batch, 1) == expected
