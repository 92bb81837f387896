"""`kotok inspect`."""

import gzip
import zipfile

import kotok


def test_each_file_is_described(command, write, tmp_path):
    write("a.csv", "상담 기록\n\nid;제목;본문\n1;날씨;비가 많이 온다\n2;;\n", "utf-16")
    write("b.txt", "\x1b[31m빨강\n" + "가" * 100)
    kotok.count(["학교에 간다"], "mecab", tmp_path / "saved.counts")
    status, output, _ = command("inspect", tmp_path, "--weight", f"{tmp_path / 'b.txt'}=3")
    assert status == 0
    assert output.startswith(f"""\
{tmp_path / "a.csv"}
  format   table with semicolons
  encoding utf-16
  quotes   enclose cells
  header   id, 제목, 본문
  column   본문
  text 1   비가 많이 온다
  skipped  1 above a header, 1 in '제목', 1 empty
{tmp_path / "b.txt"}
  format   lines of text
  encoding utf-8
  weight   3
  text 1   <U+001B>[31m빨강
  text 2   {"가" * 70}…
  skipped  nothing
""")
    assert "counts that kotok saved" in command("inspect", tmp_path / "saved.counts")[1]


def test_a_bad_file_is_shown_with_its_error_and_the_others_still_are(command, tmp_path):
    with zipfile.ZipFile(tmp_path / "all.zip", "w") as archive:
        archive.writestr("a.csv", "id,text\n1,비가 온다\n2,눈,비\n")
        archive.writestr("b.pdf", "%PDF-1.7")
        archive.writestr("c.jsonl", '{"text": "해가 난다"}\n' * 2)
    status, output, messages = command("inspect", tmp_path / "all.zip")
    assert (status, "would stop at 2 of" in messages) == (1, True)
    for expected in ("text 1   해가 난다", "line 3 should have 2", "is a PDF", "JSON Lines"):
        assert expected in output
    status, output, _ = command("inspect", tmp_path / "all.zip", "--skip-bad")
    assert (status, "skipped  1 broken; " in output) == (0, True)


def test_only_the_start_of_a_file_is_read(command, tmp_path):
    start = gzip.compress("비가 온다\n".encode() * 500_000)
    (tmp_path / "a.gz").write_bytes(start + start[:20])
    status, output, _ = command("inspect", tmp_path / "a.gz")
    assert (status, "nothing at the start of the file" in output) == (0, True)
