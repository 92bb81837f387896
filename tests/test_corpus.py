"""Reading text files."""

import bz2
import gzip
import lzma
import sys
import warnings
from pathlib import Path

import pytest

from kotok import KotokError, KotokWarning
from kotok.corpus import read_corpus

LINES = ["ASCII comes first", "똠방각하가 학교에 간다.", "", "  끝\t"]
TEXT = "\n".join(LINES) + "\n"


@pytest.fixture(params=["whole", "byte by byte"])
def read(request, tmp_path, monkeypatch):
    """Reads a file's bytes, also as slowly as a pipe may give them."""
    if request.param != "whole":
        monkeypatch.setattr(
            "kotok.corpus.lines.read_blocks",
            lambda path, advance: (bytes([byte]) for byte in path.read_bytes()),
        )

    def read(data, encoding=None):
        (tmp_path / "in.txt").write_bytes(data)
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", ".*read as CP949")
            return list(read_corpus(tmp_path / "in.txt", encoding))

    return read


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r", "\r\r\n"])
@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp949"]
)
def test_encodings_and_line_ends_give_the_same_lines(read, encoding, line_end):
    data = TEXT.replace("\n", line_end).encode(encoding)
    assert read(data) == read(data, encoding) == LINES


def test_the_last_line_needs_no_end(read):
    assert read("가\n나".encode()) == ["가", "나"]
    assert read(b"") == []


def test_only_line_ends_end_lines(read):
    line = "가\r나\x0b다\x85라\u2028마\0바\ufeff"
    assert read(f"{line}\n끝\n".encode()) == [line, "끝"]


def test_euc_kr_takes_the_further_syllables_of_cp949(read):
    assert read(TEXT.encode("cp949"), "euc-kr") == LINES


def test_a_guess_of_cp949_is_announced(tmp_path):
    (tmp_path / "in.txt").write_bytes(TEXT.encode("cp949"))
    with pytest.warns(KotokWarning, match="read as CP949"):
        assert list(read_corpus(tmp_path / "in.txt")) == LINES


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (TEXT.encode() + b"\xff\n" + TEXT.encode(), "line 5: .* not valid utf-8"),
        (TEXT.encode() + "가".encode()[:2], "line 5: .* not valid utf-8"),
        (TEXT.encode() + "가나\n".encode("cp949"), "line 5: .* not valid utf-8"),
        (TEXT.encode("cp949") * 2 + b"\xff\xff\n", "line 9: .* not valid cp949"),
        ("café 🍜\n".encode() + b"bad \xff\n", "line 2: .* not valid utf-8"),
        (TEXT.encode("utf-16") + b"\x00", "line 5: .* not valid utf-16"),
    ],
    ids=["stray byte", "cut short", "mixed", "cp949", "no hangul", "utf-16"],
)
def test_bad_bytes_are_reported_with_their_line(read, data, message):
    with pytest.raises(KotokError, match=f"in.txt, {message}.*--encoding"):
        read(data)


def test_an_unknown_encoding_is_refused(read):
    with pytest.raises(KotokError, match="unknown encoding 'base64'"):
        read(b"a", "base64")


@pytest.mark.parametrize("module", [gzip, bz2, lzma])
def test_compressed_files(tmp_path, module):
    path = tmp_path / "no suffix"
    data = module.compress(TEXT.encode("utf-16"))
    path.write_bytes(data)
    assert list(read_corpus(path)) == LINES
    for broken in (data[:-12], data[:20] + bytes(20) + data[40:]):
        path.write_bytes(broken)
        with pytest.raises(KotokError, match="cut short or damaged"):
            list(read_corpus(path))


def test_plain_text_needs_no_compression_library(read, monkeypatch):
    for name in ("bz2", "lzma"):
        monkeypatch.setitem(sys.modules, name, None)
    assert read(TEXT.encode()) == LINES


def test_a_folder_is_read_in_order_without_hidden_files(tmp_path):
    for name in ("b/2.txt", "a.txt", ".git/x", "b/.DS_Store", "Thumbs.db"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(name)
    assert list(read_corpus(tmp_path)) == ["a.txt", "b/2.txt"]


def test_all_paths_are_checked_before_any_is_read(tmp_path):
    (tmp_path / "a.txt").write_text("a")
    with pytest.raises(KotokError, match=r"no file or folder 'typo\.txt'"):
        next(read_corpus([tmp_path / "a.txt", Path("typo.txt")]))


@pytest.mark.parametrize(
    ("name", "data", "message"),
    [
        ("a.CSV", b"id,text\n", "table or JSON"),
        ("a.jsonl.gz", gzip.compress(b"{}"), "table or JSON"),
        ("a.xlsx", b"PK\x03\x04....", "zip archive or an Office file"),
        ("a.hwp", b"\xd0\xcf\x11\xe0....", "HWP"),
    ],
)
def test_what_is_not_plain_text_is_not_learned_from(tmp_path, name, data, message):
    (tmp_path / name).write_bytes(data)
    with pytest.raises(KotokError, match=message):
        list(read_corpus(tmp_path / name))


def test_a_table_named_txt_gets_a_warning(read):
    with pytest.warns(KotokWarning, match="tab-separated table"):
        read("id\tdocument\tlabel\n1\t좋다\t1\n2\t\t0\n".encode())
