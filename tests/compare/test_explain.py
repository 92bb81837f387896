"""`kotok explain`, and an encoding in a notebook."""

import re
import unicodedata
from xml.etree import ElementTree

import pytest
from conftest import train_small, trained


def cells(line):
    return re.split("  +", line.strip())


def column_starts(line):
    def width(text):
        return sum(1 + (unicodedata.east_asian_width(char) in "WF") for char in text)

    return {width(line[: cell.end()]) for cell in re.finditer("  +", line)}


def test_the_stages_stand_side_by_side(command, shipped):
    status, output, _ = command("explain", "학교에", "-t", "mecab+bpe-32k", "-t", "syllable-2k")
    header, first, second, third = map(cells, output.splitlines()[:4])
    assert status == 0
    assert header[:6] == [
        "Character",
        "Bytes",
        "Morphemes (mecab)",
        "mecab+bpe-32k",
        "Ids",
        "syllable-2k",
    ]
    assert first[:6] == [
        "학",
        "ED 95 99",
        "학교/NNG",
        "▁학교",
        str(shipped.encode("학교")[0]),
        "▁학",
    ]
    assert second[:5] == ["교", "EA B5 90", "│", "│", "교"]
    assert third[2:4] == ["에/JKB", "에"]


def test_the_merges_come_in_the_order_that_they_were_learned(command, tmp_path):
    tok = train_small(["책방 책방 책방 책"], "eojeol+bpe-289")
    tok.save(tmp_path / "books.json")
    _, output, _ = command("explain", "책방", "-t", tmp_path / "books.json")
    assert list(map(cells, output.splitlines()[-3:])) == [
        ["▁책방", "▁ 책 방", "start"],
        ["▁책 방", "merge into ▁책, id 287"],
        ["▁책방", "merge into ▁책방, id 288"],
    ]


@pytest.mark.parametrize(
    "name", ["mecab+bbpe-32k", "jamo+mecab+bpe-16k", "mecab+unigram-32k", "mecab-32k", "jamo-500"]
)
def test_columns_line_up_and_nothing_reaches_the_terminal_raw(command, name):
    text = "학교a漢🍜\t\x1b[2J e\u0301 \u1100\u1161\u200b\u202e"
    status, output, _ = command("explain", text, "-t", name)
    header, *rows = output.partition("\n\n")[0].splitlines()
    assert (status, len(rows)) == (0, len(text))
    assert all(column_starts(row) <= column_starts(header) for row in rows)
    assert output.replace("\n", "").isprintable()


def test_a_byte_level_piece_of_another_library_is_readable(command, tmp_path):
    from tokenizers import ByteLevelBPETokenizer

    library = ByteLevelBPETokenizer()
    library.train_from_iterator([" 학교"] * 5, show_progress=False)
    library.save(str(tmp_path / "tokenizer.json"))
    _, output, _ = command("explain", "뷁 학교", "-t", tmp_path)
    assert [cells(row)[-2] for row in output.splitlines()[1:3]] == ["<0xEB> <0xB7> <0x81>", "▁학교"]


@pytest.mark.parametrize("name", ["mecab+bpe-32k", "mecab+bbpe-32k", "mecab+unigram-32k"])
def test_a_huge_text_gives_a_short_explanation(command, name):
    many_units = " ".join(chr(0xAC00 + number) + "에서" for number in range(5000))
    for text in ("ㅋ" * 2000, many_units):
        status, output, _ = command("explain", text, "-t", name)
        assert (status, len(output) < 100_000) == (0, True)
        assert f"only the first 300 of {len(text):,} characters" in output
        assert f"{name}: {len(trained(name).encode(text)):,} tokens" in output
    assert "only the first 500 steps" in output


def test_a_long_unit_shows_only_its_first_merges(command):
    _, output, _ = command("explain", "ㅋ" * 2000, "-t", "eojeol+bpe-32k")
    assert len(output) < 100_000
    assert output.endswith("after more merges, which are not shown\n")


def test_mistakes(command):
    assert "the text is empty" in command("explain", "")[2]
    assert "put -t before each" in command("explain", "-t", "jamo-500", "mecab-32k", "가")[2]
    assert "nearest names: syllable-2k" in command("explain", "가", "-t", "syllable-3k")[2]


def test_an_encoding_shows_itself_in_a_notebook(shipped):
    encoding = shipped.align("학교에 <b>&")
    spans = list(ElementTree.fromstring(encoding._repr_html_()))
    assert [span.text for span in spans] == encoding.pieces
    assert [span.get("title") for span in spans] == [f"id {number}" for number in encoding.ids]
    assert spans[0].get("style") != spans[1].get("style")
