"""`kotok analyze`."""

import json
import subprocess
import sys

import pytest

import kotok

TEXT = "고속도로가 막혔다. 비가 온다."


def records(output):
    return [json.loads(line) for line in output.splitlines()]


@pytest.mark.parametrize(
    ("flags", "line"),
    [
        ([], "고속도로/NNP 가/JKS 막혔/VV+EP 다/EF ./SF 비/NNG 가/JKS 온다/VV+EF ./SF"),
        (["--nouns"], "고속도로 비"),
        (["--sentences"], "고속도로가 막혔다.\t비가 온다."),
        (["--terms"], " ".join(kotok.analyzer().search_terms(TEXT))),
    ],
)
def test_each_line_gives_one_line_even_if_it_is_blank(command, write, flags, line):
    status, output, messages = command("analyze", write("a.txt", f"{TEXT}\n\n{TEXT}\n"), *flags)
    assert (status, output) == (0, f"{line}\n\n{line}\n")
    assert messages.startswith("Read ")


def test_json_has_the_text_with_spans_lemmas_and_parts(command, write):
    path = write("a.txt", TEXT)
    (record,) = records(command("analyze", path, "--jsonl")[1])
    compound, _, verb = record["morphemes"][:3]
    assert record["text"] == TEXT
    assert [part["form"] for part in compound["parts"]] == ["고속", "도로"]
    assert verb == {
        "form": "막혔",
        "tag": "VV+EP",
        "start": 6,
        "end": 8,
        "lemma": "막히다",
        "parts": [],
    }

    (record,) = records(command("analyze", path, "--jsonl", "--sentences")[1])
    assert record["sentences"][1] == {"text": "비가 온다.", "start": 11, "end": 17}
    assert records(command("analyze", path, "--jsonl", "--nouns")[1]) == [
        {"text": TEXT, "nouns": ["고속도로", "비"]}
    ]


@pytest.mark.parametrize("result", ["morphemes", "nouns", "terms", "sentences"])
@pytest.mark.parametrize("flags", [[], ["--jsonl"]])
def test_rows_can_be_joined_back_whatever_they_hold(command, write, result, flags):
    rows = [{"text": "학교\n에\t간다\u2028또\x85\r온다"}, {"text": ""}, {"text": None}, {"id": 4}]
    lines = [*map(json.dumps, rows), "{broken", '{"text": "바다"}']
    path = write("a.jsonl", "\n".join(lines))
    options = ["--column", "text", "--skip-bad", f"--{result}", *flags]
    status, output, _ = command("analyze", path, *options)
    assert status == 0
    assert ["바다" in line for line in output.splitlines()] == [False] * 5 + [True]


def test_a_user_word_with_a_space_stays_one_field(command, write):
    words = [write("a.dic", "달빛 도서관\tNNP"), write("b.dic", "물빛정원\tNNP")]
    path = write("a.txt", "달빛 도서관과 물빛정원\x1b")
    output = command("analyze", path, "--user-words", words[0], "--user-words", words[1])[1]
    assert output == "달빛<U+0020>도서관/NNP 과/JC 물빛정원/NNP <U+001B>/SY\n"


def test_wrapped_lines_are_joined_on_request(command, write):
    path = write("a.txt", "비가 온다. 우산을\n챙겼다.\n\n해가 난다.\n")
    arguments = ["analyze", path, "--sentences", "--join-lines"]
    output = command(*arguments, "--join", "paragraph")[1]
    assert output == "비가 온다.\t우산을 챙겼다.\n해가 난다.\n"
    assert "add --join paragraph" in command(*arguments)[2]


def test_another_analyzer_can_be_chosen(command, write):
    path = write("a.txt", "학교에 갔다")
    assert command("analyze", path, "-a", "kiwi")[1] == "학교/NNG 에/JKB 가/VV 었/EP 다/EF\n"


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["-a", "mecap"], "did you mean 'mecab'"),
        (["--join-lines"], "add --sentences"),
        (["--user-words", "missing.txt"], "missing.txt"),
        (["--dictionary", "."], "use mecab-stock"),
    ],
)
def test_a_wrong_option_is_one_line_and_no_output(command, write, flags, message):
    status, output, messages = command("analyze", write("a.txt", TEXT), *flags)
    assert (status, output, messages.count("\n")) == (1, "", 1)
    assert message in messages


def test_the_output_may_not_be_the_user_words(write, monkeypatch, capsys):
    words = write("words.txt", "물빛정원\n")
    with open(words, "a") as output:
        monkeypatch.setattr(sys, "stdout", output)
        status = kotok.cli.main(["analyze", str(write("a.txt", TEXT)), "--user-words", str(words)])
    assert status == 1
    assert "user words" in capsys.readouterr().err
    assert words.read_text(encoding="utf-8") == "물빛정원\n"


def test_a_line_in_a_pipe_is_answered_at_once():
    program = [sys.executable, "-m", "kotok", "analyze", "--nouns"]
    with subprocess.Popen(program, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        process.stdin.write("학교에 갔다\n".encode())
        process.stdin.flush()
        assert process.stdout.readline().decode() == "학교\n"
    assert process.returncode == 0
