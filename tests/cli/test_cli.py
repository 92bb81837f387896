"""The `kotok` command. It runs in this process, unless a test needs a locale or a real pipe."""

import io
import os
import subprocess
import sys

import pytest
import surface
from conftest import SAMPLE, train_small

from kotok.cli import main

COMMAND = [sys.executable, "-m", "kotok"]
SHIPPED = ["-t", "mecab+bpe-32k"]
AWKWARD = "학교에서도  만났다 \n\n\t[CLS] ▁ <U+0009>\u3000🍜\r가\u2028\0\n12 34\n"


@pytest.fixture
def kotok(capfd, monkeypatch):
    """Like the `command` fixture, but with standard input, and with argparse's exit status."""

    def run(*arguments, stdin=""):
        data = stdin.encode() if isinstance(stdin, str) else stdin
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BufferedReader(io.BytesIO(data))))
        capfd.readouterr()
        try:
            status = main(list(map(str, arguments)))
        except SystemExit as exit:
            status = exit.code
        return status, *capfd.readouterr()

    return run


def kotok_process(*arguments, stdin="", **options):
    command = [*COMMAND, *map(str, arguments)]
    result = subprocess.run(
        command, input=stdin.encode(), capture_output=True, timeout=60, **options
    )
    return result.returncode, result.stdout.decode(), result.stderr.decode()


def start(*arguments):
    pipe = subprocess.PIPE
    return subprocess.Popen([*COMMAND, *map(str, arguments)], stdin=pipe, stdout=pipe, stderr=pipe)


def test_every_argument_has_help_that_says_more_than_its_default():
    (commands,) = surface.main_parser()._subparsers._group_actions
    for name, parser in commands.choices.items():
        assert parser.format_help()
        for action in parser._actions:
            assert len(action.help.partition("default")[0].split()) >= 3, (name, action.dest)


def test_list(kotok):
    status, output, _ = kotok("list")
    assert (status, len(output.splitlines())) == (0, 19)
    assert "jamo+mecab+bpe-16k" in output.splitlines()


def test_encode_gives_a_line_for_each_line():
    expected = "▁학교 에서 도\n\n▁가 <U+0009> 나\n"
    assert kotok_process("encode", *SHIPPED, stdin="학교에서도\n\n가\t나") == (0, expected, "")


def test_encode_ids_from_a_file(kotok, shipped, sample_lines):
    _, output, _ = kotok("encode", *SHIPPED, SAMPLE, "--ids", "--eos", "[EOS]", "--threads", 2)
    rows = [list(map(int, line.split())) for line in output.splitlines()]
    assert rows == shipped.encode_batch(sample_lines, eos="[EOS]")


@pytest.mark.parametrize("flags", [[], ["--ids"], ["--bos", "[CLS]"]])
def test_decode_undoes_encode_in_any_locale(flags):
    env = {**os.environ, "LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    _, encoded, _ = kotok_process("encode", *SHIPPED, *flags, stdin=AWKWARD, env=env)
    assert kotok_process("decode", *SHIPPED, stdin=encoded, env=env) == (0, AWKWARD, "")


def test_decode_reads_a_printed_list(kotok, shipped):
    ids = shipped.encode("비가 온다", eos="[EOS]")
    assert kotok("decode", *SHIPPED, "--keep-special", stdin=str(ids))[1] == "비가 온다[EOS]\n"


def test_train_from_a_file_or_a_pipe(kotok, small, saved_bytes, tmp_path):
    output = tmp_path / "tok.json"
    read = "Read 40 texts (1,332 characters) from 1 file; skipped nothing"
    for source in (SAMPLE, "-"):
        result = kotok(
            "train", source, "-s", "mecab+bpe-700", "-o", output, stdin=SAMPLE.read_bytes()
        )
        assert result == (0, "", f"{read}\nSaved 700 ids to {output}\n")
        assert output.read_bytes() == saved_bytes(small)
        output.unlink()


def test_train_takes_the_options_of_the_function(kotok, saved_bytes, tmp_path):
    flags = "--spaces token --no-byte-fallback --reserved 2 --min-count 2 --digits 1"
    arguments = [SAMPLE, "-s", "regex+bpe-230", "-o", tmp_path / "t", *flags.split()]
    assert kotok("train", *arguments, "--character-coverage", 0.8)[0] == 0
    options = {"spaces": "token", "byte_fallback": False, "reserved": 2, "min_count": 2}
    expected = train_small(SAMPLE, "regex+bpe-230", digits=1, character_coverage=0.8, **options)
    assert (tmp_path / "t").read_bytes() == saved_bytes(expected)


def test_with_space_tokens_decode_asks_whether_numbers_are_ids(kotok, tmp_path):
    corpus = ["12 34 가 <U+0009>"] * 2
    train_small(corpus, "eojeol-1k", spaces="token").save(tmp_path / "t")
    own = ["-t", tmp_path / "t"]
    for flags in ([], ["--ids"]):
        encoded = kotok("encode", *own, *flags, stdin=AWKWARD + "12\n")[1]
        assert kotok("decode", *own, stdin=encoded) == (0, AWKWARD + "12\n", "")
    assert "say which with --ids or --pieces" in kotok("decode", *own, stdin="12")[2]
    assert kotok("decode", *own, "--pieces", stdin="12")[1] == "12\n"


def test_a_warning_is_one_line_on_standard_error(kotok, tmp_path):
    options = ["-q", "-s", "eojeol+bpe-8k", "-o", tmp_path / "t", "--special-tokens", "<s>"]
    status, output, errors = kotok("train", SAMPLE, *options)
    assert (status, output, errors.count("\n")) == (0, "", 1)
    assert errors.startswith("kotok: warning: the corpus is too small")
    assert kotok("decode", "-t", tmp_path / "t", "--keep-special", stdin="0")[1] == "<s>\n"


@pytest.mark.parametrize(
    ("arguments", "stdin", "message"),
    [
        (["encode", "-t", "mecab+bpe-23k"], "", "nearest names: mecab+bpe-32k"),
        (["encode", *SHIPPED, "missing.txt"], "", "no file or folder 'missing.txt'"),
        (["encode", *SHIPPED, "--bos", "<s>"], "", "not a special token"),
        (["encode"], "", "required: -t"),
        (["decode", *SHIPPED], "\n99999\n", "standard input, line 2: id 99999 at position 0"),
        (["decode", *SHIPPED], "학교에서도\n", "line 1: '학교에서도' is not a piece"),
        (["decode", *SHIPPED, "--ids"], "▁가\n", "line 1: '▁가' is not an id"),
        (["train", "-", "-s", "mecab+bpe-1k", "-o", "t.json"], "\n", "corpus is empty"),
        (["train", "-", "-s", "mecab+bpe-1k", "-o", "no/t.json"], "", "there is no folder"),
        (["train", ".", "-s", "mecab+bpe-1k", "-o", "in.txt"], "", "is part of the corpus"),
        (["count", ".", "-s", "mecab", "-o", "new.counts"], "", "the next run would read it"),
        (["train", "-s", "mecab+bpe-1k", "-o", "in.txt", SAMPLE], "", "named like the corpus"),
    ],
)
def test_a_mistake_is_one_line_and_harms_nothing(
    kotok, arguments, stdin, message, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "in.txt").write_text("corpus")
    status, _, errors = kotok(*arguments, stdin=stdin)
    assert status in (1, 2)
    assert message in errors
    assert errors.count("\n") == 1
    assert [path.read_text() for path in tmp_path.iterdir()] == ["corpus"]


def test_each_line_is_answered_while_the_pipe_stays_open():
    with start("encode", *SHIPPED) as process:
        for line, answer in [("a\n", "▁a\n"), ("학교에\n", "▁학교 에\n")]:
            process.stdin.write(line.encode())
            process.stdin.flush()
            assert process.stdout.readline().decode() == answer


def test_a_closed_pipe_ends_it_quietly(tmp_path):
    (tmp_path / "long.txt").write_bytes(SAMPLE.read_bytes() * 500)
    with start("encode", *SHIPPED, tmp_path / "long.txt") as process:
        process.stdout.readline()
        process.stdout.close()
        assert process.stderr.read() == b""
        assert process.wait() == 141
