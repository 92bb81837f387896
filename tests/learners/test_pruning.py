"""How `bpe` chooses among pieces that may span eojeols."""

from hypothesis import given
from hypothesis import strategies as st

from kotok.learners.pruning import piece_worth, prune, reference_piece_worth


def test_a_piece_saves_what_the_best_way_around_it_would_cost():
    pieces = ("a", "b", "c", "d", "ab", "abc", "cd", "abcd")
    uses, savings = piece_worth(pieces, {"abcd": 5, "abc": 3, "cdx": 1, "abcc": 2})
    assert uses == [0, 0, 2, 0, 0, 5, 1, 5]
    assert savings == [0, 0, 0, 0, 0, 5, 1, 5]
    assert piece_worth(("a", "aa"), {"aaa": 1}) == ([1, 1], [0, 0])  # a + aa is as short
    assert piece_worth(("a", "b", "c", "abc"), {"abc": 4})[1] == [0, 0, 0, 8]


def test_pruning_drops_a_step_and_keeps_the_piece_that_it_led_to():
    kept = prune("abcd", ["ab", "abc", "cd"], 2, {"abc": 9, "cd": 2})
    assert list(kept) == [*"abcd", "abc", "cd"]


@given(
    st.lists(st.text("ab ", min_size=1, max_size=5), min_size=1, unique=True),
    st.dictionaries(st.text("ab x", min_size=1, max_size=20), st.integers(1, 9), max_size=5),
)
def test_the_module_and_the_reference_agree_on_what_pieces_are_worth(pieces, fragments):
    assert piece_worth(tuple(pieces), fragments) == reference_piece_worth(pieces, fragments)
