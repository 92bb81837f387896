"""Reading text files."""

import bz2
import gzip
import importlib
import io
import lzma
import sys
import warnings
import zipfile
from pathlib import Path

import pytest

from kotok import Corpus, KotokError, KotokWarning
from kotok.corpus import read_corpus
from kotok.corpus.lines import read_lines

zstd = importlib.import_module(
    "compression.zstd" if sys.version_info >= (3, 14) else "backports.zstd"
)

LINES = ["ASCII comes first", "똠방각하가 학교에 간다.", "", "  끝\t"]
TEXT = "\n".join(LINES) + "\n"
TEXTS = list(filter(None, LINES))


class OneByteAtATime(io.FileIO):
    def readinto(self, buffer):
        return super().readinto(memoryview(buffer)[:1])


def slow_pipe(path, mode):
    return io.BufferedReader(OneByteAtATime(path, mode))


@pytest.fixture(params=["whole", "byte by byte"])
def read(request, tmp_path, monkeypatch):
    """Reads a file's bytes, also as slowly as a pipe may give them."""
    if request.param != "whole":
        monkeypatch.setattr("kotok.corpus.documents.open", slow_pipe, raising=False)

    def read(data, encoding=None):
        (tmp_path / "in.txt").write_bytes(data)
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", ".*read as CP949")
            return [line for lines in read_lines(tmp_path / "in.txt", encoding) for line in lines]

    return read


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r", "\r\r\n"])
@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp949"]
)
def test_encodings_and_line_ends_give_the_same_lines(read, encoding, line_end):
    data = TEXT.replace("\n", line_end).encode(encoding)
    assert read(data) == read(data, encoding) == LINES


@pytest.mark.parametrize("encoding", ["utf-32", "utf-32-le", "utf-32-be"])
def test_utf_32(write, encoding):
    assert list(read_corpus(write("a.txt", TEXT, encoding))) == TEXTS


def test_cp949_may_follow_megabytes_of_ascii(write):
    with pytest.warns(KotokWarning, match="read as CP949"):
        assert list(read_corpus(write("a.txt", f"{'a' * 2_500_000}\n{TEXT}", "cp949")))[1:] == TEXTS


def test_zstd_with_a_long_window(tmp_path):
    compressor = zstd.ZstdCompressor(options={zstd.CompressionParameter.window_log: 31})
    (tmp_path / "a.zst").write_bytes(compressor.compress(TEXT.encode()) + compressor.flush())
    assert list(read_corpus(tmp_path / "a.zst")) == TEXTS


def test_the_last_line_needs_no_end(read):
    assert read("가\n나".encode()) == ["가", "나"]
    assert read(b"") == []


def test_cr_ends_lines_even_if_an_editor_added_a_last_lf(write):
    assert list(read_corpus(write("a.txt", "가\r" * 20 + "가\n"))) == ["가"] * 21


def test_only_line_ends_end_lines(read):
    line = "가\r나\x0b다\x85라\u2028마\0바\ufeff"
    assert read(f"{line}\n끝\n".encode()) == [line, "끝"]


def test_euc_kr_accepts_the_extra_syllables_of_cp949(read):
    assert read(TEXT.encode("cp949"), "euc-kr") == LINES


def test_a_guess_of_cp949_is_announced(tmp_path):
    (tmp_path / "in.txt").write_bytes(TEXT.encode("cp949"))
    with pytest.warns(KotokWarning, match="read as CP949"):
        assert list(read_corpus(tmp_path / "in.txt")) == TEXTS


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (TEXT.encode() + b"\xff\n" + TEXT.encode(), "line 5: .* not valid utf-8"),
        (TEXT.encode() + "가".encode()[:2], "line 5: .* not valid utf-8"),
        (TEXT.encode() + "가나\n".encode("cp949"), "line 5: .* not valid utf-8"),
        (TEXT.encode("cp949") * 200 + b"\xff\xff\n", "line 801: .* not valid cp949"),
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


@pytest.mark.parametrize("module", [gzip, bz2, lzma, zstd])
def test_compressed_files(tmp_path, module):
    path = tmp_path / "no suffix"
    data = module.compress(TEXT.encode("utf-16"))
    path.write_bytes(data)
    assert list(read_corpus(path)) == TEXTS
    broken_files = [data[:-12]]
    if module is not zstd:  # zstd's checksum is optional
        broken_files.append(data[:20] + bytes(20) + data[40:])
    for broken in broken_files:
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


def test_a_pattern_names_files(write, tmp_path):
    for name in ("b/2.txt", "a.txt", "b/c.md", "[x].txt"):
        write(name, name)
    assert list(read_corpus(f"{tmp_path}/**/*.txt")) == ["[x].txt", "a.txt", "b/2.txt"]
    assert list(read_corpus(tmp_path / "[x].txt")) == ["[x].txt"]


def zipped(files):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return data.getvalue()


def test_a_zip_is_read_like_a_folder_and_its_cp949_names_are_shown(tmp_path):
    inner = zipped({"c.csv.gz": gzip.compress("id,text\n1,셋째\n".encode())})
    files = {
        "b.zip": inner,
        "a/XXXX.txt": "첫째\n둘째".encode() + b"\n\xff",
        "__MACOSX/._a": b"\xff",
    }
    path = tmp_path / "all.zip"
    path.write_bytes(zipped(files).replace(b"XXXX", "자료".encode("cp949")))
    with pytest.raises(KotokError, match=r"all\.zip/a/자료\.txt, line 3: the bytes"):
        list(read_corpus(path))
    with pytest.warns(KotokWarning, match="bad input was skipped"):
        assert list(Corpus(path, skip_bad=True)) == ["첫째", "둘째", "셋째"]


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"PK\x03\x04....", "cut short or damaged"),
        (zipped({"mimetype": "application/hwp+zip"}), "Office or HWP"),
        (b"\xd0\xcf\x11\xe0....", "HWP"),
        (b"\x89PNG\r\n", "a media file"),
        (b"PAR1\x15....", "cut short or damaged"),
    ],
)
def test_what_is_not_text_stops_the_run_or_is_skipped_whole(write, tmp_path, data, message):
    (tmp_path / "a").write_bytes(data)
    write("b", "가")
    with pytest.raises(KotokError, match=message):
        list(read_corpus(tmp_path))
    corpus = Corpus(tmp_path, skip_bad=True)
    with pytest.warns(KotokWarning, match=message):
        assert list(corpus) == ["가"]
    assert "skipped 1 unreadable" in corpus.report


@pytest.mark.parametrize(
    ("name", "start", "filler", "message"),
    [
        ("a.txt.gz", "첫 줄\n", "a", "line 2: a line or field has over 64,000,000"),
        ("b.txt.gz", "", "a", "line 1: a line or field has over"),
        ("a.json.gz", '{"text": "', "a", "a line or field has over"),
        ("b.json.gz", '{"text": "', "a ", "line 1: a line or field has over"),
        ("c.json.gz", "", "[", "nested over 200 deep"),
        (
            "a.jsonl.gz",
            '{"text": "가"}\n' + '{"a":' * 300 + "1" + "}" * 300,
            "\n",
            "line 2: .* nested",
        ),
    ],
    ids=["line", "no line end", "string", "string with spaces", "depth", "depth in a line"],
)
def test_limits_hold_inside_a_compressed_file(tmp_path, name, start, filler, message):
    # Gzip members may follow one another, so this unpacks to 10 GB.
    (tmp_path / name).write_bytes(
        gzip.compress(start.encode()) + gzip.compress(filler.encode() * 10**6) * 10_000
    )
    with pytest.raises(KotokError, match=message):
        list(Corpus(tmp_path / name, skip_bad=True))


def test_a_workbook_that_unpacks_to_too_much_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr("kotok.corpus.limits.MAX_WORKBOOK_BYTES", 1000)
    (tmp_path / "a.xlsx").write_bytes(zipped({"xl/workbook.xml": " " * 1001}))
    with pytest.raises(KotokError, match="unpacks to over 1,000 bytes"):
        list(read_corpus(tmp_path))


def test_endless_nesting_of_archives_is_refused(tmp_path):
    data = b"a"
    for _ in range(10):
        data = gzip.compress(data)
    (tmp_path / "a").write_bytes(data)
    with pytest.raises(KotokError, match="over 8 nested archives"):
        list(read_corpus(tmp_path))


def test_a_sample_is_the_same_in_any_order():
    texts = [f"문장 {number}" for number in range(2000)]
    sample = list(Corpus(texts, sample=0.25))
    assert 430 < len(sample) < 570
    assert list(Corpus(texts[::-1], sample=0.25)) == sample[::-1]


def test_repeats_are_dropped_across_corpora_and_all_is_accounted_for(write):
    corpus = Corpus([write("a.txt", "가 나\n\n다\n"), Corpus(["가  나 ", "라", "라"])], dedup=True)
    assert list(corpus) == ["가 나", "다", "라"]
    assert corpus.report == "Read 3 texts (5 characters) from 1 file; skipped 1 empty, 2 repeated"


@pytest.mark.parametrize("source", ["", "*"])
def test_files_are_read_in_the_same_order_on_every_system(source, write, tmp_path):
    names = ["B.txt", "Z/a.txt", "Z-1.txt", "_.txt", "a.txt", "가.txt"]
    for name in reversed(names):
        write(name, name)
    assert list(Corpus(tmp_path / source)) == names
