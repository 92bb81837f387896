"""examples/adapt_llm.py, on a tiny model."""

import re
import runpy
import sys

import pytest
from conftest import ROOT

import kotok

pytestmark = pytest.mark.optional  # it needs PyTorch


@pytest.fixture(autouse=True)
def examples_on_path(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "examples")


@pytest.fixture(scope="module")
def base(tmp_path_factory):
    import llm_bases
    import torch
    import transformers

    folder = tmp_path_factory.mktemp("base")
    llm_bases.llama3(folder)
    torch.manual_seed(0)
    shape = {"hidden_size": 32, "intermediate_size": 32, "num_attention_heads": 2}
    config = transformers.LlamaConfig(
        vocab_size=702, num_hidden_layers=1, tie_word_embeddings=True, **shape
    )
    transformers.LlamaForCausalLM(config).save_pretrained(folder)
    return folder


@pytest.fixture
def adapt(base, write, tmp_path, sample_lines, monkeypatch, capsys):
    korean, english = write("ko.txt", "\n".join(sample_lines * 4)), ROOT / "LICENSE"
    texts = ["--korean", korean, "--english", english]
    texts += ["--test-korean", write("test.txt", sample_lines[0]), "--test-english", english]

    def run(*options):
        arguments = [base, "-o", tmp_path / "out", *texts, "--add", 200, "--tflops", 0.004]
        monkeypatch.setattr(sys, "argv", ["adapt_llm.py", *map(str, [*arguments, *options])])
        runpy.run_path(str(ROOT / "examples" / "adapt_llm.py"), run_name="__main__")
        points = re.findall(r"(?m)^(\D+?) +\d.*Korean ([\d.]+),", capsys.readouterr().out)
        return {title: float(bits) for title, bits in points}

    return run


def test_the_saved_model_has_learned_korean(adapt, tmp_path, sample_lines):
    from adaptation.scoring import bits_per_character
    from transformers import AutoModelForCausalLM, AutoTokenizer

    bits = adapt("--rate", 0.003)
    assert bits["Trained"] < bits["Rows from counts"] < bits["Mean rows"]
    model = AutoModelForCausalLM.from_pretrained(tmp_path / "out")
    assert len(AutoTokenizer.from_pretrained(tmp_path / "out")) == model.config.vocab_size == 902
    saved_bits = bits_per_character(model, kotok.load(tmp_path / "out"), [sample_lines[0][:100]])
    assert saved_bits == pytest.approx(bits["Trained"], abs=0.001)

    with pytest.raises(SystemExit):
        adapt()  # would overwrite that model


def test_the_base_is_a_control(adapt, base):
    bits = adapt("--tokenizer", base, "--rate", 0.003)
    assert list(bits) == ["The base", "Training", "Trained"]
    assert bits["Trained"] < bits["The base"]


def test_a_tokenizer_of_another_model_is_refused(adapt, tmp_path):
    import llm_bases

    (tmp_path / "other").mkdir()
    llm_bases.gpt2(tmp_path / "other")
    with pytest.raises(SystemExit, match="is not an extension of"):
        adapt("--tokenizer", tmp_path / "other")


def test_too_little_compute_is_named(adapt):
    with pytest.raises(SystemExit, match="give more --tflops"):
        adapt("--tflops", 1e-6)


def test_too_little_text_is_named(adapt, write):
    with pytest.raises(SystemExit, match="the English text has only"):
        adapt("--english", write("en.txt", "Hello."))


def test_training_the_new_rows_changes_nothing_else(base, sample_lines):
    from adaptation import starting_rows, text, training
    from transformers import AutoModelForCausalLM

    model = AutoModelForCausalLM.from_pretrained(base)
    starting_rows.untie_head(model)
    before = {name: weight.clone() for name, weight in model.state_dict().items()}
    lines = text.Lines(kotok.load(base), sample_lines, "Korean")
    list(training.train_new_rows(model, 400, text.TrainingText(lines, lines, 0.5), 1e-4, 0.01))
    for name, weight in model.state_dict().items():
        assert weight[:400].equal(before[name][:400])
        assert weight.equal(before[name]) == (len(weight) != 702)


def test_followers_come_from_the_longest_frequent_context():
    import torch
    from adaptation.text import Followers

    # What follows 2 depends on the token before it. The contexts with 7 and 8 are too rare.
    ids = torch.tensor([0, 2, 3] * 20 + [1, 2, 4] * 20 + [7, 2, 5, 8, 2, 6])
    followers = Followers(ids).sample(torch.tensor([31, 91, 121]), 200)
    assert [set(row) for row in followers.tolist()] == [{3}, {4}, {5, 6}]
