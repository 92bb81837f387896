"""The transformer of the language model probe."""

import functools
import json
import random

import numpy as np
import pytest
from conftest import SAMPLE, train_small

import kotok
from kotok.compare.language_models import plan
from kotok.compare.language_models.recipe import Recipe
from kotok.compare.language_models.streams import Stream

pytestmark = pytest.mark.optional

TINY = Recipe(layers=1, width=32, context=16, batch=8, samples=64)
END = 700


@pytest.fixture(autouse=True)
def one_thread():
    import torch

    # Threads that wait for each other are very slow on a busy machine.
    torch.set_num_threads(1)


@pytest.fixture
def model():
    """A model with random weights, in which every layer has an effect."""
    import torch

    from kotok.compare.language_models.transformer import PlainEmbedding, Transformer

    torch.manual_seed(0)
    model = Transformer(PlainEmbedding(END, TINY.width), END, TINY._replace(layers=2))
    for weight in model.parameters():
        torch.nn.init.normal_(weight, std=0.3)
    model.counts += torch.randint(50, model.counts.shape)
    return model


def full_logits(model, windows):
    import torch

    return model(windows) @ model.output_rows(torch.arange(END + 1)).T + model.counts.log()


def test_each_token_is_scored_once_from_what_came_before_it(model):
    import torch

    from kotok.compare.language_models import softmax

    ids = torch.randint(END, (50,))
    bits = softmax.token_bits(model, ids, 16)
    assert len(bits) == 49
    for target, start in ((1, 0), (16, 0), (17, 8), (49, 40)):
        log = full_logits(model, ids[None, start:target])[0, -1].log_softmax(0)[ids[target]]
        assert bits[target - 1].item() == pytest.approx(-log.item() / np.log(2), abs=1e-3)


def test_a_line_does_not_see_the_line_before_it(model):
    import torch

    first, second = model(torch.tensor([[END, 1, 2, END, 3, 4], [END, 5, 6, END, 3, 4]]))
    assert torch.allclose(first[3:], second[3:], atol=1e-5)
    assert not torch.allclose(first[2], second[2], atol=1e-2)


def test_a_sample_of_all_ids_gives_the_gradients_of_the_full_softmax(model):
    import torch

    from kotok.compare.language_models import softmax

    windows = torch.randint(END + 1, (3, 17))
    logits = full_logits(model, windows[:, :-1]).flatten(0, 1)
    loss = torch.nn.functional.cross_entropy(logits, windows[:, 1:].flatten())
    expected = torch.autograd.grad(loss, list(model.parameters()))
    softmax.add_gradients(model, windows, torch.randperm(END + 1), torch.ones(END + 1))
    for weight, gradient in zip(model.parameters(), expected, strict=True):
        assert torch.allclose(weight.grad.to_dense(), gradient.to_dense(), atol=1e-5)


def test_the_sample_estimates_a_sum_over_all_ids():
    import torch

    from kotok.compare.language_models import softmax

    counts, generator = 1000 / torch.arange(1.0, 301), torch.Generator().manual_seed(0)
    samples = [softmax.sample_ids(counts, 40, generator) for _ in range(500)]
    assert np.mean([(1 / chances).sum() for _, chances in samples]) == pytest.approx(300, rel=0.03)


@pytest.mark.parametrize("size", [300, 20_000])
def test_the_counted_flops_are_those_that_pytorch_counts(size):
    from torch.nn.attention import SDPBackend, sdpa_kernel
    from torch.utils.flop_counter import FlopCounterMode

    from kotok.compare.language_models.training import Training

    training = Training(Stream(np.arange(5000) % size, size), Recipe(), 0)
    with sdpa_kernel(SDPBackend.MATH), FlopCounterMode(display=False) as counter:
        training.step()
    assert counter.get_total_flops() == pytest.approx(Recipe().flops_per_step(size + 1), rel=0.01)


@pytest.fixture(scope="module")
def source():
    """Nine characters and a line end hold five free choices among four: one bit a character."""
    words, generator = ["가", "나", "다", "라"], random.Random(0)
    lines = [" ".join(generator.choices(words, k=5)) for _ in range(8000)]
    return train_small(lines, "eojeol-300"), lines[200:], lines[:200]


def run(source, steps, checkpoint=None, seed=0, log=lambda message: None, lines=None, tied=False):
    from kotok.compare.language_models import probe

    tokenizer, train, test = source
    settings = plan.Plan(steps * TINY.flops_per_step(1000) / 1e12, TINY)
    options = {"seed": seed, "threads": 1, "checkpoint_path": checkpoint, "log": log}
    if tied:
        options["make_embedding"] = functools.partial(kotok.MorphemeEmbedding, tokenizer)
    return probe.run_probe(
        tokenizer, train[:lines], Stream.of(tokenizer, test, 1), settings, **options
    )


def test_it_comes_near_the_entropy_of_its_source(source):
    result = run(source, 300)
    bits = {name: sum(line_bits) / 2000 for name, line_bits in result.line_bits.items()}
    assert 0.99 < bits[plan.EQUAL_COMPUTE] < 1.05
    # Only the transformer can see far enough to know where a line ends.
    assert bits[plan.SAME_TEXT_NGRAM] > 1.1
    assert (result.characters, result.passes) == (300 * 128 / 6 * 10, 1)


def test_a_point_of_the_curve_is_what_a_shorter_run_ends_with(source):
    short, long = run(source, 12).line_bits, run(source, 24).line_bits
    assert short[plan.EQUAL_COMPUTE] == long["bits_per_character_half"]
    assert short[plan.EQUAL_COMPUTE] != long[plan.EQUAL_COMPUTE]


def test_equal_text_takes_the_steps_that_the_text_needs(source):
    # 20 steps stand for 5,120 characters. Those are 3,072 tokens here, or 24 steps.
    assert (
        run(source, 20).line_bits[plan.EQUAL_TEXT] == run(source, 24).line_bits[plan.EQUAL_COMPUTE]
    )


def test_too_little_text_is_read_again(source):
    result = run(source, 12, lines=64)
    assert (result.characters, result.passes) == (640, 4)


def stop_at_step_9(message):
    if message.startswith("Step 9 "):
        raise KeyboardInterrupt


@pytest.mark.parametrize("change", ["none", "seed", "text", "damage"])
@pytest.mark.parametrize("tied", [False, True])
def test_a_stopped_run_goes_on_only_from_its_own_checkpoint(
    change, tied, source, tmp_path, monkeypatch
):
    from kotok.compare.language_models import probe

    path, messages = tmp_path / "run.checkpoint", []
    options = {"seed": {"seed": 1}, "text": {"lines": 5000}}.get(change, {})
    expected = run(source, 16, tied=tied, **options)
    monkeypatch.setattr(probe, "_CHECKPOINT_SECONDS", 0)
    with pytest.raises(KeyboardInterrupt):
        run(source, 16, path, log=stop_at_step_9, tied=tied)
    if change == "damage":
        path.write_bytes(path.read_bytes()[:-1])
    assert run(source, 16, path, log=messages.append, tied=tied, **options) == expected
    assert (messages[0] == "Going on from step 9") == (change == "none")


def test_compare_goes_on_in_the_middle_of_a_run(command, tmp_path, monkeypatch):
    from kotok.compare.language_models import probe
    from kotok.compare.language_models.training import Training

    arguments = ["compare", "--train", SAMPLE, "--test", SAMPLE, "-s", "eojeol+bpe-700"]
    arguments += ["--lm", "--lm-tflops", 0.02, "--seeds", 1, "--threads", 1, "--out", tmp_path]
    step, steps = Training.step, []

    def step_or_fail(training):
        steps.append(training.steps)
        if steps == [0, 1, 2]:
            raise MemoryError
        step(training)

    monkeypatch.setattr(probe, "_CHECKPOINT_SECONDS", 0)
    monkeypatch.setattr(Training, "step", step_or_fail)
    assert [command(*arguments)[0] for _ in range(3)] == [1, 0, 0]
    assert steps == [0, 1, 2, *range(2, max(steps) + 1)]
    assert not list(tmp_path.glob(".cache/*.checkpoint"))
    figures = json.loads((tmp_path / "results.json").read_bytes())["tokenizers"][0]["figures"]
    assert {plan.EQUAL_TEXT, *plan.CURVE} <= {figure["measure"] for figure in figures}
