"""No output replaces an input, and no output is read back as text."""

import os
import pickle
import shutil
import sys
from pathlib import Path

import pytest
from conftest import ROOT, SAMPLE, train_small

import kotok
from kotok import KotokError, KotokWarning
from kotok.cli import main

needs_symlinks = pytest.mark.skipif(os.name != "posix", reason="it makes symbolic links")

TEXT = "메트포르민을 먹는다\n"
RELEASE = ROOT / "tests" / "data" / "releases" / "999faf3"
SPELLINGS = ["a.txt", "./a.txt", "c/../a.txt", "soft", "hard"]


@pytest.fixture(autouse=True)
def files(write, small, tmp_path, monkeypatch):
    """Make some inputs in the working directory. After each test, they must be unchanged."""
    monkeypatch.chdir(tmp_path)
    paths = [write(name, TEXT) for name in ("a.txt", "c/b.txt", "out/results.csv", "hf/vocab.txt")]
    paths += [write("words", "메트포르민\n"), tmp_path / "tok.json"]
    small.save("tok.json")
    if os.name == "posix":
        os.symlink("a.txt", "soft")
    else:  # on Windows, a symbolic link needs special rights
        os.link("a.txt", "soft")
    os.link("a.txt", "hard")
    before = [path.read_bytes() for path in paths]
    yield
    assert [path.read_bytes() for path in paths] == before


@pytest.mark.parametrize("output", SPELLINGS)
def test_python_refuses_the_corpus_by_any_name(output):
    tok = train_small("a.txt", "mecab+bpe-1k")
    for writer in (
        lambda: kotok.count("a.txt", "mecab", output),
        lambda: kotok.count([kotok.Corpus("*.txt", weight=2)], "mecab", output),
        lambda: tok.save(output),
        lambda: tok.standalone().save(output),
        lambda: tok.shrink(tok.vocab_size).save(output),
        lambda: tok.standalone().export(output, format="sentencepiece"),
        lambda: kotok.load("jamo-500").export(output, format="sentencepiece", check="a.txt"),
    ):
        with pytest.raises(KotokError, match="is part of the corpus"):
            writer()


@pytest.mark.parametrize("given", [lambda: "words", lambda: Path().glob("w*")])
def test_python_refuses_the_user_words(given, small):
    with pytest.raises(KotokError, match="is part of the user words"):
        kotok.count("a.txt", "mecab", "words", user_words=given())
    for tok in (
        train_small("a.txt", user_words=given()),
        kotok.extend(small, "a.txt", 2, user_words=given()),
    ):
        assert tok.user_words == ("메트포르민",)
        with pytest.raises(KotokError, match="is part of the user words"):
            tok.save("words")


def test_an_open_file_is_an_input():
    with open("a.txt", encoding="utf-8") as file, pytest.raises(KotokError, match="the corpus"):
        kotok.count(file, "mecab", "a.txt")


def test_a_tokenizer_remembers_its_corpus_in_another_directory_but_not_in_a_pickle(monkeypatch):
    tok = train_small("a.txt")
    monkeypatch.chdir("c")
    with pytest.raises(KotokError, match="is part of the corpus"):
        tok.save("../a.txt")
    tok.save("a.txt")
    assert b"a.txt" not in pickle.dumps(tok)


def test_an_export_does_not_replace_a_saved_tokenizer():
    with pytest.raises(KotokError, match=r"tok\.json is a tokenizer that kotok saved"):
        kotok.load("tok.json").export("tok", format="tiktoken")


def test_what_loses_nothing_is_allowed():
    kotok.load("tok.json").save("tok.json")
    kotok.count("a.txt", "eojeol", "c/a.counts")
    kotok.count("a.txt", "eojeol", "c/a.counts")
    corpus = kotok.Corpus("c")
    for _ in range(2):
        train_small(corpus).save("c/new.json")
    assert corpus.report.endswith("and 1 file of saved counts; skipped 1 written by kotok")


@pytest.mark.parametrize(
    ("line", "message"),
    [
        *((f"train a.txt -s eojeol+bpe-1k -o {name}", "part of the corpus") for name in SPELLINGS),
        ("train - -s eojeol+bpe-1k -o a.txt", "part of the corpus"),
        ("count - -s mecab -o hard", "part of the corpus"),
        ("count c -s mecab --user-words - -o a.txt", "part of the user words"),
        ("count c -s mecab --user-words words -o words", "part of the user words"),
        ("count c -s mecab-stock --dictionary hf -o hf/vocab.txt", "part of the dictionary"),
        ("count c --weight c=2 -s mecab --checkpoint new/../c/work -o n", "next run would read"),
        ("extend tok.json c --add 1 -o ./tok.json", "is the base"),
        ("extend tok.json - --add 1 -o soft", "part of the corpus"),
        ("export -t jamo-500 --format sentencepiece --check - -o a.txt", "part of the corpus"),
        ("export -t tok.json --check hf/vocab.txt -o hf --overwrite", "part of the corpus"),
        ("pack c --weight c=2 -t jamo-500 -o c/shards", "next run would read"),
        ("compare --test out/results.csv -t jamo-500 -o out", "part of the corpus"),
        ("compare --test c* -t jamo-500 -o c/out", "next run would read"),
        ("compare --test c --parallel out/results.csv -t jamo-500 -o out", "--parallel"),
    ],
)
def test_each_command_refuses_its_input(command, monkeypatch, line, message):
    with open("a.txt", encoding="utf-8") as redirected:
        monkeypatch.setattr(sys, "stdin", redirected)
        status, _, messages = command(*line.split())
    assert (status, messages.count("\n")) == (1, 1)
    assert message in messages


def test_a_comparison_does_not_train_over_a_tokenizer_that_it_measures(command, small, write):
    small.save(saved := write("out/tokenizers/mecab+bpe-700.json", ""))
    grid = ("-s", "mecab+bpe", "--sizes", 700)
    status, _, messages = command("compare", "--train", SAMPLE, *grid, "-t", saved, "-o", "out")
    assert (status, "is a tokenizer of --tokenizers" in messages) == (1, True)


@pytest.mark.parametrize(
    ("line", "output"),
    [
        ("encode -t tok.json a.txt", "hard"),
        ("encode -t tok.json", "a.txt"),
        ("encode -t tok.json c", "c/b.txt"),
        ("encode -t tok.json c", "tok.json"),
        ("decode -t tok.json soft", "a.txt"),
        ("terms c", "c/b.txt"),
        ("explain 비 -t tok.json", "tok.json"),
        ("compare --test a.txt -t tok.json", "a.txt"),
    ],
)
def test_standard_output_is_not_appended_to_an_input(capsys, monkeypatch, line, output):
    with open("a.txt") as stdin, open(output, "a") as stdout, monkeypatch.context() as patch:
        patch.setattr(sys, "stdin", stdin)
        patch.setattr(sys, "stdout", stdout)
        assert main(line.split()) == 1
    assert "standard output goes to a file that is" in capsys.readouterr().err


@needs_symlinks
def test_an_output_does_not_go_where_a_link_in_the_corpus_leads():
    os.symlink("../hf", "c/more")
    with pytest.raises(KotokError, match="the next run would read it"):
        kotok.count("c", "mecab", "hf/all.counts")


@pytest.mark.parametrize("source", ["c", "c/**", "c/*"])
def test_earlier_outputs_in_a_corpus_folder_are_not_text(source, small, command):
    for name in ("checkpoints", "shards", "exports", "comparisons"):
        shutil.copytree(RELEASE / name, f"c/{name}")
    small.save("c/saved")
    corpus = kotok.Corpus(source)
    assert list(corpus) == [TEXT.strip()]
    assert corpus.report.endswith("written by kotok")
    status, _, messages = command("pack", source, "--weight", "c=2", "-t", "jamo-500", "-o", "p")
    assert (status, "Documents: 2;" in messages) == (0, True)


def test_files_that_are_only_named_like_ours_are_text(write):
    for name in ("results.md", "merges.txt", "0" * 64):
        write(f"c/{name}", TEXT)
    assert len(list(kotok.Corpus("c"))) == 4


@needs_symlinks
def test_a_link_to_a_missing_file_stops_the_run_at_once_or_is_skipped(command):
    os.symlink("missing", "c/link.txt")
    with pytest.raises(KotokError, match=r"link\.txt is a link to a missing file"):
        next(iter(kotok.Corpus("c")))
    corpus = kotok.Corpus("c", skip_bad=True)
    with pytest.warns(KotokWarning, match="link to a missing file"):
        assert list(corpus) == [TEXT.strip()]
    assert corpus.report.endswith("skipped 1 broken links")
    for line in ("count c --weight c=2 -s mecab -o out/all", "compare --test c -t jamo-500"):
        assert command(*line.split())[0] == 1
        assert command(*line.split(), "--skip-bad")[0] == 0
