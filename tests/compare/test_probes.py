"""The two probes, on data whose best score is known."""

import json
import random
import sys

import pytest
from conftest import SAMPLE, train_small

from kotok.compare.inputs.annotations import Task
from kotok.compare.measures import lm_probe
from kotok.compare.measures.linear_probe import linear_scores


@pytest.fixture
def torch():
    import torch

    # Threads that wait for each other are very slow on a busy machine.
    torch.set_num_threads(1)
    return torch


@pytest.mark.optional
def test_the_linear_probe_sees_only_tokens():
    # The label is the order of two syllables, which single syllables cannot show.
    examples = [("가나 다", "forward"), ("나가 다", "backward")]
    task = Task("order", examples * 1100, examples * 10)
    words, syllables = (train_small(["가나 나가 다"], name) for name in ("eojeol-400", "byte-263"))
    few, full = linear_scores(words, task, 2, 1)
    assert (few.measure, few.by_seed, full.value) == ("accuracy_2k", [100, 100], 100)
    assert [score.value for score in linear_scores(syllables, task, 2, 1)] == [50, 50]


@pytest.mark.optional
def test_the_language_model_comes_near_the_entropy_of_its_source():
    # Nine characters and a line end hold five free choices among four: one bit a character.
    words, generator = ["가", "나", "다", "라"], random.Random(0)
    lines = [" ".join(generator.choices(words, k=5)) for _ in range(12_000)]
    tok = train_small(lines, "eojeol-300")
    bits = lm_probe.lm_bits(tok, lines[500:], lines[:500], 3e11, 0, 1)
    (score,) = lm_probe.lm_scores([bits], lines[:500])
    assert 0.99 < score.value < 1.2


@pytest.mark.optional
def test_each_token_is_scored_once_from_what_came_before_it(torch):
    from kotok.compare.measures import language_model

    torch.manual_seed(0)
    model, stream = language_model.LanguageModel(1500), torch.randint(1500, (200,))
    bits = language_model.token_bits(model, stream)
    assert len(bits) == 199
    for target, start in ((1, 0), (64, 0), (65, 32), (199, 160)):
        (log,) = model(stream[None, start : target + 1], 1).tolist()
        assert bits[target - 1].item() == pytest.approx(-log * 1.442695, abs=1e-3)


@pytest.mark.optional
@pytest.mark.parametrize("size", [300, 20_000])
def test_any_vocabulary_gets_the_same_compute(size, torch):
    from torch.nn.attention import SDPBackend, sdpa_kernel
    from torch.utils.flop_counter import FlopCounterMode

    from kotok.compare.measures import language_model

    stream = torch.randint(size, (20_000,), generator=torch.Generator().manual_seed(0))
    with sdpa_kernel(SDPBackend.MATH), FlopCounterMode(display=False) as counter:
        language_model.train(stream, size, 3e10, 0)
    assert counter.get_total_flops() == pytest.approx(3e10, rel=0.1)


@pytest.mark.optional
def test_compare_runs_both_probes_with_several_seeds(command, write, tmp_path):
    for half in ("train", "test"):
        write(f"tasks/mood-{half}.tsv", "text\tlabel\n좋다\tgood\n싫다\tbad\n")
    texts = ["--train", SAMPLE, "--test", write("test.txt", "KTX를 탄다\n책을 본다")]
    strategies = ["-s", "mecab+bpe-700", "lower+mecab+bpe-700"]
    probes = ["--tasks", tmp_path / "tasks", "--lm", "--lm-tflops", "0.01", "--seeds", 2]
    status, output, _ = command(
        "compare", *texts, *strategies, *probes, "--threads", 1, "--out", tmp_path / "out"
    )
    ours = json.loads((tmp_path / "out" / "results.json").read_bytes())["tokenizers"][0]
    figures = {figure["measure"]: figure for figure in ours["figures"]}
    assert (status, figures["accuracy_full"]["text"]) == (0, "mood")
    assert len(set(figures["bits_per_character"]["by_seed"])) == 2
    assert "lower+mecab+bpe-700 loses text, so no language model" in output
    assert "cannot show" in " ".join(output.split())


def test_a_missing_extra_is_named_before_any_work(command, monkeypatch):
    monkeypatch.setitem(sys.modules, "torch", None)
    status, _, messages = command("compare", "--lm")
    assert (status, len(messages.splitlines())) == (1, 1)
    assert "Run: pip install torch" in messages
