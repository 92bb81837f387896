"""benchmarks/lm_experiment.py, at a tiny size."""

import runpy
import sys

import pytest
from conftest import ROOT, train_small

import kotok

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="the experiment locks with fcntl")


@pytest.fixture
def design(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "benchmarks")
    from lm_parts import design

    return design


@pytest.fixture
def experiment(design, write, tmp_path, sample_lines, monkeypatch, capsys):
    write("corpora/train/wiki.txt", "\n".join(sample_lines * 3))
    write("corpora/train/news.txt", "뷁뷁뷁 뷁뷁뷁\n" * 100)
    write("corpora/test/wiki.txt", "\n".join(sample_lines[:4]))
    write("corpora/test/news.txt", "\n".join(sample_lines[4:8]))
    main = runpy.run_path(str(ROOT / "benchmarks" / "lm_experiment.py"))["main"]

    def run(*options):
        folders = [str(tmp_path / "corpora"), str(tmp_path / "work")]
        small = ["--size", "700", "--tflops", "0.002", "--width", "32", "--layers", "1"]
        monkeypatch.setattr(sys, "argv", ["lm_experiment.py", *folders, *small, *options])
        return main(), *capsys.readouterr()

    return run


@pytest.mark.optional
def test_it_runs_every_row_once(experiment, design, tmp_path):
    from lm_parts import work_folder

    total = len(design.runs_in_order())
    with work_folder._locked(tmp_path / "work" / design.PLAIN / "untied-1.json", wait=False):
        status, output, _ = experiment()
    assert (status, f"{total - 1} of {total} runs have finished" in output) == (0, True)

    status, output, messages = experiment()
    assert (status, messages.count("Training")) == (0, 1)
    for name in (*map(str, design.ROWS), *design.CONTRASTS):
        assert name in output
    assert experiment("--report") == (0, output, "")

    work = tmp_path / "work" / design.NOUNS
    runs = [file.read_text() for file in work.glob("*-0.json")]
    assert len(set(runs)) == 3
    assert "뷁뷁" not in (work / "tokenizer.json").read_text("utf-8")


@pytest.mark.optional
def test_a_folder_keeps_its_settings(experiment):
    status, output, _ = experiment("--report")
    assert (status, output.startswith("0 of ")) == (0, True)
    status, _, messages = experiment("--report", "--size", "800")
    assert (status, "differs in: size;" in messages) == (1, True)


@pytest.mark.parametrize("strategy", ["eojeol+bpe-300", "gpt+morphbpe-300"])
def test_the_control_ties_by_first_and_last_syllable(design, strategy):
    tokenizer = train_small(["학교에 가"] * 5, strategy)
    parts = design.syllable_parts(tokenizer)
    assert [parts[token] for token in tokenizer.encode("학교에 가")][-1] == (ord("가"),)
    assert (ord("학"), ord("교")) in parts or (ord("학"), ord("에")) in parts
    assert parts[0] == parts[200] == ()  # a special token, and a part of a character


@pytest.mark.optional
def test_another_way_of_tying_gets_another_fingerprint(design, monkeypatch):
    fingerprint = design.tying_fingerprint.__wrapped__
    assert fingerprint() == design.tying_fingerprint()
    monkeypatch.setattr(kotok.MorphemeEmbedding, "output_rows", kotok.MorphemeEmbedding.forward)
    assert fingerprint() != design.tying_fingerprint()
