"""Text in a cell of a spreadsheet."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kotok.text.cells import as_cell, as_exact_cell, from_cell

CHANGED_BY_EXCEL = [
    *("=SUM(", "-", "+82", "@이름", "＝1", " =1", "'s"),
    *("007", "1e5", "1E+5", "12345678901234567890", ".5", "1,000", "(5)", "50%", "₩500", "１２"),
    *("1-2", "1/2", "12:30", "3월 1일", "오후 3:00", "9 AM", "MARCH1", "Sept2", "2-Jan"),
    *("TRUE", "false", "참", "#N/A", "#DIV/0!"),
]


@pytest.mark.parametrize("text", CHANGED_BY_EXCEL)
def test_what_excel_would_change_gets_an_apostrophe(text):
    assert as_cell(text) == f"'{text}"


@pytest.mark.parametrize(
    "text", ["학교", "▁007", "▁=", "코로나19", "B2B", "May", "##다", "…3 4", ""]
)
def test_other_text_stays_as_it_is(text):
    assert as_cell(text) == text


@given(st.lists(st.text() | st.sampled_from([*CHANGED_BY_EXCEL, "<U+0041>", "<U+", "🍜"])))
def test_an_exact_cell_comes_back_through_cp949(parts):
    text = "".join(parts)
    cell = as_exact_cell(text)
    assert cell.isprintable()
    assert from_cell(cell.encode("cp949").decode("cp949")) == text
