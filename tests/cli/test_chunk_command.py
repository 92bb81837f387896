"""`kotok chunk`."""

import json
import zipfile

import pytest
from conftest import trained

PROSE = "# 날씨\n\n비가 온다. 우산을\n챙겼다.\n\n눈이 온다. 장갑을 꼈다.\n"


@pytest.fixture
def chunk(command, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(*arguments, max_tokens=100):
        status, output, messages = command(
            "chunk", "-t", "mecab+bpe-8k", "--max-tokens", max_tokens, *arguments
        )
        assert status == 0, messages
        return [json.loads(line) for line in output.splitlines()]

    return run


def places(records):
    return [(record["source"], record["document"], record["text"]) for record in records]


def test_a_text_file_is_one_document_and_so_is_a_row(chunk, write):
    write("docs/a.md", PROSE.replace("\n", "\r\n"), "utf-8-sig")
    write("docs/b.csv", '번호,본문\n1,"첫 줄\n둘째 줄"\n2,\n3,셋째 글\n')
    write("docs/c.jsonl", '{"text": "하나"}\n{"text": "둘"}\n')
    write("docs/d.txt", "")
    assert places(chunk("docs")) == [
        ("docs/a.md", 0, PROSE.strip()),
        ("docs/b.csv", 0, "첫 줄\n둘째 줄"),
        ("docs/b.csv", 2, "셋째 글"),
        ("docs/c.jsonl", 0, "하나"),
        ("docs/c.jsonl", 1, "둘"),
    ]


def test_each_record_says_where_its_chunk_is(chunk, write):
    write("a.txt", PROSE)
    expected = trained("mecab+bpe-8k").chunk(PROSE, 12, 3)
    assert len(expected) > 2
    assert chunk("a.txt", "--overlap", 3, max_tokens=12) == [
        {"source": "a.txt", "document": 0, "chunk": number, **one._asdict()}
        for number, one in enumerate(expected)
    ]


def test_join_chooses_the_documents(chunk, write):
    write("a.txt", "가\n나\n\n다\n")
    write("b.jsonl", '{"text": "하나"}\n{"text": "둘"}\n')
    assert [one["document"] for one in chunk("a.txt", "--join", "line")] == [0, 1, 3]
    assert [one["text"] for one in chunk("a.txt", "--join", "paragraph")] == ["가\n나", "다"]
    assert [one["text"] for one in chunk("b.jsonl", "--join", "file")] == ["하나\n둘"]


@pytest.mark.parametrize(
    "text",
    ["<table>\n<tr>표</tr>", '{"text": "예"}\n{"text": "둘"}', "id\ttext\n1\t비가 온다\n2\t눈"],
)
def test_prose_is_read_whole_whatever_it_looks_like(chunk, tmp_path, text):
    with zipfile.ZipFile(tmp_path / "docs.zip", "w") as archive:
        archive.writestr("a.md", text)
        archive.writestr("b.TXT", text)
    assert places(chunk("docs.zip")) == [("docs.zip/a.md", 0, text), ("docs.zip/b.TXT", 0, text)]


def test_a_column_makes_a_txt_file_a_table(chunk, write):
    write("a.txt", "id\ttext\n1\t비가 온다\n2\t눈이 온다\n")
    assert [one["text"] for one in chunk("a.txt", "--column", "text")] == ["비가 온다", "눈이 온다"]


def test_a_record_is_one_line_for_any_reader(chunk, write):
    write("a.txt", text := "가\u2028나\x85다\x1b[2J")
    assert [one["text"] for one in chunk("a.txt")] == [text]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--max-tokens", 0], "--max-tokens is 0"),
        (["--max-tokens", 4, "--overlap", 4], "--overlap is 4"),
        (["--max-tokens", 2], "a.txt, document 0: the character '🍜' at position 2 takes 5 tokens"),
    ],
)
def test_errors_name_their_cause(command, write, options, message):
    status, output, messages = command(
        "chunk", write("a.txt", "가 🍜"), "-t", "mecab+bpe-8k", *options
    )
    assert (status, output) == (1, "")
    assert message in messages
