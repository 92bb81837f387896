"""No control character of a piece, a text or a file name reaches a terminal or a CSV."""

import os
import sys

import pytest
from conftest import SAMPLE, train_small

import kotok
from kotok import KotokError, KotokWarning

CLEAR = "\x1b[2J"
on_posix = pytest.mark.skipif(os.name != "posix", reason="it needs control characters in a name")


def is_safe(text):
    return text.replace("\r\n", "").replace("\n", "").isprintable()


@pytest.fixture
def saved(tmp_path):
    special = [f"<{CLEAR}>"]
    tok = train_small([f"비{CLEAR}\x9b\u202e 온다"] * 9, "syllable-1k", special_tokens=special)
    tok.save(tmp_path / "tok.json")
    return tmp_path / "tok.json"


def test_pieces_are_escaped_and_still_decode(command, saved, write):
    text = f"비{CLEAR}\x9b\u202e 온다\n"
    _, pieces, _ = command("encode", "-t", saved, "--eos", f"<{CLEAR}>", write("a.txt", text))
    assert is_safe(pieces) and "<U+001B>" in pieces.split()
    for written in (pieces, pieces.replace("<U+001B>", "\x1b")):  # as the first release wrote it
        assert command("decode", "-t", saved, write("pieces.txt", written))[1] == text


def test_decoded_text_is_escaped_on_a_terminal(command, saved, write, monkeypatch):
    ids = write("ids.txt", " ".join(map(str, kotok.load(saved).encode(f"비\t{CLEAR}"))))
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    assert command("decode", "-t", saved, "--ids", ids)[1] == "비\t<U+001B>[2J\n"


@on_posix
def test_a_file_name_is_escaped_in_python(tmp_path, small):
    path = tmp_path / f"a\n{CLEAR}.txt"
    path.write_bytes("비가 온다\n".encode() + b"\xff\n")
    with pytest.raises(KotokError, match=r"a<U\+000A><U\+001B>\[2J"):
        kotok.load(path)
    with pytest.warns(KotokWarning, match=r"<U\+001B>"):
        list(kotok.Corpus(path, encoding="utf-8", skip_bad=True))
    assert is_safe(repr(kotok.pack(["비"], small, tmp_path / CLEAR)))


@on_posix
def test_a_file_name_is_escaped_in_messages_and_reports(command, small, write, tmp_path, capfd):
    corpus, tokenizer = write(f"{CLEAR}.txt", SAMPLE.read_text("utf-8")), tmp_path / f"t{CLEAR}"
    small.save(tokenizer)
    report = ("--test", corpus, "-t", tokenizer, f"./missing{CLEAR}", "-o", tmp_path / "out")
    for arguments in (
        ("count", corpus, "-s", "eojeol", "-o", tmp_path / f"counts{CLEAR}"),
        ("encode", "-t", corpus),
        ("compare", *report),
    ):
        _, output, messages = command(*arguments)
        assert is_safe(output + messages) and "<U+001B>" in messages
    for name in ("results.csv", "results.md", "report.html"):
        assert is_safe((tmp_path / "out" / name).read_text("utf-8-sig"))
    with pytest.raises(SystemExit):
        command("list", CLEAR)
    assert "<U+001B>" in capfd.readouterr().err
