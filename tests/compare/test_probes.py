"""The linear probe, and both probes in the command. test_language_model.py has the transformer."""

import json
import sys

import pytest
from conftest import SAMPLE, train_small

from kotok.compare.inputs.annotations import Task
from kotok.compare.measures.linear_probe import linear_scores


@pytest.mark.optional
def test_the_linear_probe_sees_only_tokens():
    # The label is the order of two syllables, which single syllables cannot show.
    examples = [("가나 다", "forward"), ("나가 다", "backward")]
    task = Task("order", examples * 1100, examples * 10)
    words, syllables = (
        train_small(["가나 나가 다"] * 2, name) for name in ("eojeol-400", "byte-263")
    )
    few, full = linear_scores(words, task, 2, 1)
    assert (few.measure, few.by_seed, full.value) == ("accuracy_2k", [100, 100], 100)
    assert [score.value for score in linear_scores(syllables, task, 2, 1)] == [50, 50]


@pytest.mark.optional
def test_compare_runs_both_probes_with_several_seeds(command, write, tmp_path):
    for half in ("train", "test"):
        write(f"tasks/mood-{half}.tsv", "text\tlabel\n좋다\tgood\n싫다\tbad\n")
    texts = ["--train", SAMPLE, "--test", write("test.txt", "KTX를 탄다\n책을 본다")]
    strategies = ["-s", "mecab+bpe-700", "lower+mecab+bpe-700"]
    probes = ["--tasks", tmp_path / "tasks", "--lm", "--lm-tflops", "0.1", "--seeds", 2]
    status, output, _ = command(
        "compare", *texts, *strategies, *probes, "--threads", 1, "--out", tmp_path / "out"
    )
    ours = json.loads((tmp_path / "out" / "results.json").read_bytes())["tokenizers"][0]
    figures = {figure["measure"]: figure for figure in ours["figures"]}
    assert (status, figures["accuracy_full"]["text"]) == (0, "mood")
    assert len(set(figures["bits_per_character"]["by_seed"])) == 2
    assert "lower+mecab+bpe-700 loses text, so no language model" in output
    assert "cannot show" in " ".join(output.split())
    assert "may have memorized" in " ".join(output.split())
    assert "equal text" in output
    assert (tmp_path / "out" / "plots" / "learning-curves.svg").exists()


def test_a_missing_extra_is_named_before_any_work(command, monkeypatch):
    monkeypatch.setitem(sys.modules, "torch", None)
    status, _, messages = command("compare", "--lm")
    assert (status, len(messages.splitlines())) == (1, 1)
    assert "Run: pip install torch" in messages
