"""The shortcuts of the native byte-level BPE give the ids of the plain Python reference."""

import random
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kotok.core import engines
from kotok.core.engines import reference
from kotok.models import ByteBpe
from kotok.models.byte_bpe import spell
from kotok.stages.layout import Layout


def both_engines(pieces):
    model = ByteBpe([spell(piece) for piece in pieces])
    return engines.for_model(model, Layout()), reference.PythonModelEngine(model, Layout())


def random_pieces(rng, text, count, swaps):
    """Join random neighbours in `text`, as training would. Then put some pieces out of order."""
    tokens, pieces = [bytes([byte]) for byte in text.encode()], {}
    while len(pieces) < count and len(tokens) > 1:
        place = rng.randrange(len(tokens) - 1)
        tokens[place : place + 2] = [tokens[place] + tokens[place + 1]]
        pieces[tokens[place]] = None
    pieces = list(pieces)
    for _ in range(swaps):
        pieces.insert(rng.randrange(len(pieces)), pieces.pop(rng.randrange(len(pieces))))
    return pieces


def random_text(rng, alphabet, size):
    return "".join(rng.choices(alphabet, k=size))


@given(seed=st.integers(0), alphabet=st.sampled_from(["가각 ", "가갛나 a", "가가각"]))
def test_syllables_merge_as_their_bytes_do_even_if_pieces_cut_through_them(seed, alphabet):
    rng = random.Random(seed)
    pieces = random_pieces(rng, random_text(rng, alphabet, 30), 50, rng.choice([0, 0, 3, 30]))
    fast, slow = both_engines(pieces)
    units = tuple(random_text(rng, alphabet, rng.randint(1, 7)) for _ in range(40))
    assert fast.encode(units) == fast.encode(units) == slow.encode(units)


@given(seed=st.integers(0), alphabet=st.sampled_from(["ab", "aaaaaab", "aab "]))
def test_long_runs_merge_in_the_order_of_the_ranks(seed, alphabet):
    rng = random.Random(seed)
    pieces = random_pieces(rng, random_text(rng, alphabet, 60), 20, rng.choice([0, 0, 2, 20]))
    fast, slow = both_engines(pieces)
    units = tuple(random_text(rng, alphabet, size) for size in (16, 17, 32, 33, 90))
    assert fast.encode(units) == slow.encode(units)


@pytest.mark.parametrize(
    "units",
    [
        ("a", "a\0", "a\0\0", "\0"),
        (*("a" * size for size in (14, 15, 16, 17, 29, 30, 31)), "a" * 16 + "b", "a" * 16 + "\0"),
        ("a\ufffd", "a\ufffe", "a\uffff", "a\U00010000", "a\U00010061", "a🍜", "aa", "a"),
        ("abcdef", "abcdefg", "bcdefgh", "bcdefghi"),
    ],
    ids=["NUL", "long", "astral", "many tokens"],
)
def test_the_cache_tells_like_words_apart(units):
    fast, slow = both_engines([b"aa", b"aaaa", b"aaaaaaaa"])
    for unit in units * 2:
        assert fast.encode((unit,)) == slow.encode((unit,))


def test_threads_that_overwrite_each_others_words_in_the_cache_get_the_right_ids():
    rng = random.Random(0)
    fast, slow = both_engines(random_pieces(rng, random_text(rng, "abcd", 200), 60, 0))
    # There are several times as many words as the cache of this small vocabulary has slots.
    batches = [tuple(random_text(rng, "abcd", 6) for _ in range(500)) for _ in range(6)]
    expected = list(map(slow.encode, batches))
    with ThreadPoolExecutor(3) as pool:
        assert list(pool.map(fast.encode, batches * 100)) == expected * 100
