"""Reading the strings to forbid from a list or a table."""

import warnings

import pytest

import kotok
from kotok.training.piece_lists import read_pieces

HEADER = "id,piece,forbid,string,row\n"


def table(*rows, total=100):
    return HEADER + "".join(f"{i},{row},{i + 1} of {total}\n" for i, row in enumerate(rows))


@pytest.fixture
def read(tmp_path):
    def read(content, name="list.csv", encoding="utf-8"):
        (tmp_path / name).write_bytes(content.encode(encoding, "replace"))
        return read_pieces(tmp_path / name)

    return read


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp949"])
def test_a_plain_list_has_one_string_on_each_line(read, encoding):
    content = "홍길동\r\n\r\n 1,000원 \r\n#비밀 계획\r\npiece\r\n's\r\n홍길동\r\n"
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", ".*read as CP949")
        strings = read(content, "list.txt", encoding)
    assert strings == ["홍길동", "1,000원", "#비밀 계획", "piece", "'s"]


def test_pieces_may_be_copied_into_a_list(read):
    assert read("▁할▁수\n'007\n가<U+200B>나\n", "list.txt") == ["할 수", "007", "가\u200b나"]


@pytest.mark.parametrize("header", ["", "piece\n"])
def test_a_csv_may_have_one_column(read, header):
    assert read(header + '홍길동\n"1,000"\n') == ["홍길동", "1,000"]


def test_only_marked_rows_are_forbidden(read):
    content = table("▁가나,,가나", "'007,Yes,'007", "다라,no,다라", "▁마바,x,마바", total=4)
    assert read(content) == ["007", "마바"]


def test_without_marks_the_rows_that_are_left_are_forbidden(read):
    assert read(table("▁가나,,가나", "'007,,'007") + ",추가▁문구,,,\n") == [
        "가나",
        "007",
        "추가 문구",
    ]


def test_a_row_with_no_string_is_named(read):
    with pytest.warns(kotok.KotokWarning, match="1 rows .* '<0xEA>' in .*row 3"):
        assert read(table("가나,y,가나", "<0xEA>,y,")) == ["가나"]


@pytest.mark.parametrize(
    ("content", "name", "message"),
    [
        (table("가,,가", "나,,나", total=2), "a.csv", "still has 2 of its 2 rows"),
        (table("가,,가", "나,,나", total=3), "a.txt", "still has 2 of its 3 rows"),
        (table("가,O,가", "나,X,나"), "a.csv", "both O and X"),
        (table("가,ok,가"), "a.csv", "row 2 has the mark 'ok'"),
        (table("가,no,가", "나,,나"), "a.csv", "marks no row"),
        (table("가,y,가", "나,,나").removeprefix(HEADER), "a.csv", "none is headed `piece`"),
        (table("가,y,가", "나,,나").removeprefix(HEADER), "a.txt", "none is headed `piece`"),
        ("piece,row\n?가나,1 of 9\n", "a.csv", "lost its column `string`"),
        ("가나\t3\n다라\t4\n", "a.txt", "several columns"),
        ("가<0xEA>\n", "a.txt", "line 1: .* a part of a character"),
        ("가<U+D800>\n", "a.txt", "line 1 .*surrogate"),
        ('{"forbid": ["가나"]}', "a.json", "not a list of strings"),
        ("\n", "a.txt", "no string to forbid"),
        (HEADER, "a.csv", "no string to forbid"),
    ],
)
def test_a_file_that_could_forbid_the_wrong_strings_is_refused(read, content, name, message):
    with pytest.raises(kotok.KotokError, match=message):
        read(content, name)
