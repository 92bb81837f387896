"""A full disk, kill -9, a closed pipe, a foreign locale and odd paths. Nothing saved is lost.

Forking is in test_processes.py, and faults during packing are in test_packing.py.
"""

import io
import json
import os
import subprocess
import sys

import pytest
from conftest import FULL_DISK, SAMPLE, python

import kotok
from kotok.own_tokenizer import to_bytes

needs_limit = pytest.mark.skipif(os.name != "posix", reason="it needs a limit on the size of files")
needs_device = pytest.mark.skipif(os.name != "posix", reason="it needs /dev/stdout")

TRAIN = ["train", str(SAMPLE), "-s", "mecab+bpe-700"]
WRITERS = {
    "train": [*TRAIN, "-o", "out"],
    "count": ["count", str(SAMPLE), "-s", "mecab", "-o", "out"],
    "extend": ["extend", "mecab+bpe-8k", str(SAMPLE), "--add", "5", "-o", "out"],
    "export": ["export", "-t", "mecab+bpe-8k", "--standalone", "--format", "kotok", "-o", "out"],
}
FAULTS = {
    "full disk": "import resource; " + FULL_DISK.format(500),
    "kill": "os.fsync = lambda _: os.kill(os.getpid(), 9)",
}
EACH_FAULT = [pytest.param("full disk", marks=needs_limit), "kill"]
# Windows ignores LC_ALL, but its own locale is seldom UTF-8 either.
LEGACY_LOCALE = {**os.environ, "LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}


def run_with(fault, arguments, folder):
    program = f"import os, sys, kotok.cli; {fault}; sys.exit(kotok.cli.main({arguments}))"
    return python(program, cwd=folder)


@pytest.mark.parametrize("fault", EACH_FAULT)
@pytest.mark.parametrize("writer", WRITERS)
def test_the_old_file_outlives_a_fault(writer, fault, small, tmp_path):
    small.shrink(690).save(tmp_path / "out")
    before = (tmp_path / "out").read_bytes()
    result = run_with(FAULTS[fault], WRITERS[writer], tmp_path)
    assert (tmp_path / "out").read_bytes() == before
    if fault == "kill":
        assert abs(result.returncode) == 9
    else:
        assert result.returncode == 1
        assert result.stderr.splitlines()[-1].startswith("kotok: error: cannot write out")
        assert os.listdir(tmp_path) == ["out"]


@pytest.mark.parametrize("fault", EACH_FAULT)
def test_training_resumes_from_a_checkpoint_that_a_fault_left(
    fault, small, command, tmp_path, monkeypatch
):
    arguments = [*WRITERS["train"], "--checkpoint", "work"]
    failed = run_with(FAULTS[fault], arguments, tmp_path)
    assert failed.returncode and "Traceback" not in failed.stderr
    monkeypatch.chdir(tmp_path)
    assert command(*arguments)[0] == 0
    assert (tmp_path / "out").read_bytes() == to_bytes(small)


@needs_limit
def test_a_full_disk_while_learning_is_one_line(tmp_path):
    """Unigram's seeds go through a temporary file."""
    arguments = ["train", str(SAMPLE), "-s", "mecab+unigram-680", "-q", "-o", "out"]
    result = run_with(FAULTS["full disk"], arguments, tmp_path)
    assert (result.returncode, result.stderr.count("\n")) == (1, 1)
    assert "TMPDIR" in result.stderr


@pytest.mark.parametrize(
    "arguments",
    [
        ["list"],
        ["explain", "학교"],
        ["encode", "-t", "mecab+bpe-8k", "--ids", SAMPLE],
        ["decode", "-t", "mecab+bpe-8k"],
        pytest.param([*TRAIN, "-q", "-o", "/dev/stdout"], marks=needs_device),
    ],
    ids=lambda arguments: arguments[0],
)
def test_a_closed_pipe_ends_it_quietly(arguments):
    reader, writer = os.pipe()
    os.close(reader)
    command = [sys.executable, "-m", "kotok", *arguments]
    result = subprocess.run(command, input=b"300 301\n", stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (result.returncode, result.stderr) == (141, b"")


@pytest.mark.parametrize(("encoding", "shown"), [("cp949", "손해"), ("cp1252", "\\uc190\\ud574")])
def test_help_goes_into_a_pipe_in_any_code_page(encoding, shown, monkeypatch):
    pipe = io.TextIOWrapper(io.BytesIO(), encoding, write_through=True)
    monkeypatch.setattr(sys, "stdout", pipe)
    with pytest.raises(SystemExit, match="0"):
        kotok.cli.main(["train", "--help"])
    assert shown in pipe.buffer.getvalue().decode(encoding)


@pytest.mark.parametrize("encoding", ["cp949", "utf-8-sig", "utf-16"])
def test_what_a_windows_shell_pipes_in_is_read(encoding, command, monkeypatch):
    """cmd.exe writes CP949, and Windows PowerShell writes files with a byte order mark."""

    def run(name, lines):
        data = "".join(f"{line}\r\n" for line in lines).encode(encoding)
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BufferedReader(io.BytesIO(data))))
        status, output, messages = command(name, "-t", "mecab+bpe-8k", "--ids")
        assert status == 0, messages
        return output.splitlines()

    texts = ["학교에서 친구를 만났다", "똠방각하"]
    assert run("decode", run("encode", texts)) == texts


@pytest.mark.parametrize("locale", ["utf-8", "ascii"])
def test_hangul_and_spaces_in_paths_and_arguments(locale, command, write, tmp_path, sample_lines):
    def run(*arguments):
        if locale == "utf-8":
            status, output, messages = command(*arguments)
            assert status == 0, messages
            return output
        # Python reads the locale only when it starts.
        words = [sys.executable, "-m", "kotok", *map(str, arguments)]
        environment = {**LEGACY_LOCALE, "TMPDIR": str(corpus.parent)}
        result = subprocess.run(words, capture_output=True, timeout=120, env=environment)
        assert result.returncode == 0, result.stderr.decode(errors="replace")
        return result.stdout.decode()

    rows = "".join(json.dumps({"본문": line, "글": "가나"}) + "\n" for line in sample_lines)
    corpus, words = write("내 자료/말 뭉치.jsonl", rows), write("내 자료/단어 목록.txt", "학교")
    saved, column = tmp_path / "내 토크나이저.json", ("--column", "본문")
    options = ("--user-words", words, "--special-tokens", "<끝>", "-o", saved)
    run("train", corpus, *column, "-s", "mecab+unigram-680", *options)
    tok = kotok.load(saved)
    assert (tok.special_tokens, tok.user_words) == (("<끝>",), ("학교",))

    lines = run("encode", "-t", saved, "--ids", "--eos", "<끝>", *column, corpus).splitlines()
    assert lines == [" ".join(map(str, tok.encode(line, eos="<끝>"))) for line in sample_lines]
    assert "▁학교" in run("explain", "학교에", "-t", saved)
    run("pack", corpus, *column, "-t", saved, "-o", tmp_path / "묶은 자료")
    assert len(kotok.Shards(tmp_path / "묶은 자료", tokenizer=tok)) == len(sample_lines)
    run("export", "-t", saved, "--standalone", "--format", "sentencepiece", "-o", f"{saved}.model")
    report = ("--out", tmp_path / "비교 결과", "--show", "학교에 간다")
    run("compare", "--test", corpus, *column, "-t", saved, *report)
