"""How well a small language model predicts text through a tokenizer, at equal compute."""

import functools
from collections.abc import Iterator, Sequence
from itertools import chain

import numpy as np

from kotok._util.extras import require
from kotok.compare.inputs.texts import sample_lines
from kotok.compare.measures.base import Candidate, Column, Job, Measure, NotMeasurable, Setup
from kotok.compare.measures.plain_text import round_trips
from kotok.compare.scores import ALL, Score, ratio
from kotok.tokenizer import Tokenizer

_MIN_ROUND_TRIPS = 0.99
# More than the model can get through with plain BPE, which reads the most for its compute.
_TRAIN_CHARS_PER_TFLOP = 1_000_000
_TEST_CHARS = 300_000


def device_name() -> str:
    return "cuda" if require("torch", "the language model probe").cuda.is_available() else "cpu"


def keeps_text(tokenizer: Tokenizer, lines: Sequence[str], threads: int) -> bool:
    """Text that a tokenizer drops costs its model no bits, so a lossy one cannot be compared."""
    pairs = zip(tokenizer.encode_batch(lines, threads), lines, strict=True)
    return sum(round_trips(tokenizer, *pair) for pair in pairs) >= _MIN_ROUND_TRIPS * len(lines)


def lm_bits(
    tokenizer: Tokenizer,
    train_lines: Sequence[str],
    test_lines: Sequence[str],
    flops: float,
    seed: int,
    threads: int,
) -> list[float]:
    """Train one model, and return the bits that it takes for each test line and its end."""
    torch = require("torch", "the language model probe")
    from kotok.compare.measures import language_model

    line_end = tokenizer.vocab_size
    train_ids, test_ids = (
        np.fromiter(chain([line_end], *([*ids, line_end] for ids in rows)), np.int64)
        for rows in (tokenizer.encode_batch(lines, threads) for lines in (train_lines, test_lines))
    )
    counts = np.bincount(train_ids, minlength=line_end + 1)
    ranks = np.argsort(np.argsort(-counts, kind="stable"))
    train, test = (torch.from_numpy(ranks[ids]).to(device_name()) for ids in (train_ids, test_ids))

    torch.set_num_threads(threads)
    model = language_model.train(train, len(ranks), flops, seed)
    token_bits = language_model.bits(model, test).cpu().numpy()
    line_starts = np.flatnonzero(test_ids == line_end)[:-1]
    line_bits: list[float] = np.add.reduceat(token_bits, line_starts).tolist()
    return line_bits


def lm_scores(bits_by_seed: Sequence[Sequence[float]], test_lines: Sequence[str]) -> list[Score]:
    return ratio("bits_per_character", ALL, bits_by_seed, [len(line) + 1 for line in test_lines])


def _probe(candidate: Candidate) -> list[Score]:
    name, tokenizer, sha256, setup = candidate
    options, test_lines = setup.options, _test_lines(setup)
    if not keeps_text(tokenizer, test_lines, setup.threads):
        raise NotMeasurable(f"{name} loses text, so no language model was trained with it.")

    def run(seed: int) -> list[float]:
        setup.tell(f"Training language model {seed + 1} of {options.seeds} with {name}")
        flops = options.lm_tflops * 1e12
        return lm_bits(tokenizer, _train_lines(setup), test_lines, flops, seed, setup.threads)

    key = [sha256, setup.texts.train, setup.records_of("test"), options.lm_tflops]
    seeds = range(options.seeds)
    bits = [setup.store.json([key, seed], functools.partial(run, seed)) for seed in seeds]
    return lm_scores(bits, test_lines)


@functools.lru_cache(maxsize=1)  # all tokenizers get the same lines
def _train_lines(setup: Setup) -> list[str]:
    texts = setup.texts
    assert texts.train
    share = _TRAIN_CHARS_PER_TFLOP * setup.options.lm_tflops / sum(map(len, texts.train_lines()))
    return sample_lines(texts.train_lines(), 1 + int(share * texts.train.lines))[0]


def _test_lines(setup: Setup) -> list[str]:
    lines = [line for domain in setup.texts.domains for line in domain.lines]
    share = _TEST_CHARS / sum(map(len, lines))
    return sample_lines(lines, 1 + int(share * len(lines)))[0]


def _jobs(candidate: Candidate) -> Iterator[Job]:
    if candidate.setup.options.lm:
        yield lambda: _probe(candidate)


MEASURE = Measure({"bits_per_character": Column("Bits/character", 3)}, _jobs)
