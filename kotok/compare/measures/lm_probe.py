"""How well a small language model predicts text with each tokenizer, at equal compute."""

import functools
from collections.abc import Iterator, Sequence

import numpy as np

from kotok._util.extras import require
from kotok.compare.inputs.texts import all_lines, sample_lines
from kotok.compare.measures.base import Candidate, Job, Measure, NotMeasurable, ScoreFormat, Setup
from kotok.compare.measures.plain_text import Integers, round_trips
from kotok.compare.scores import ALL, Score, ratio
from kotok.tokenizer import Tokenizer

_MIN_ROUND_TRIPS = 0.99
# More than the model can read even with plain BPE, which gets the most text for its compute.
_TRAIN_CHARS_PER_TFLOP = 1_000_000
_TEST_CHARS = 300_000


def device_name() -> str:
    return "cuda" if require("torch", "the language model probe").cuda.is_available() else "cpu"


def _keeps_text(tokenizer: Tokenizer, lines: Sequence[str], threads: int) -> bool:
    """Text that a tokenizer drops costs no bits, so a lossy tokenizer cannot be compared."""
    pairs = zip(tokenizer.encode_batch(lines, threads), lines, strict=True)
    kept = sum(round_trips(tokenizer, ids, line) for ids, line in pairs)
    return kept >= _MIN_ROUND_TRIPS * len(lines)


def lm_bits(
    tokenizer: Tokenizer,
    train_lines: Sequence[str],
    test_lines: Sequence[str],
    flops: float,
    seed: int,
    threads: int,
) -> list[float]:
    """Train one model, and return the bits that it needs for each test line, with the line end."""
    torch = require("torch", "the language model probe")
    from kotok.compare.measures import language_model

    line_end = tokenizer.vocab_size
    train_ids = _join_rows(tokenizer.encode_batch(train_lines, threads), line_end)
    test_ids = _join_rows(tokenizer.encode_batch(test_lines, threads), line_end)
    counts = np.bincount(train_ids, minlength=line_end + 1)
    ranks = np.argsort(np.argsort(-counts, kind="stable"))  # the most frequent id gets rank 0
    train, test = (torch.from_numpy(ranks[ids]).to(device_name()) for ids in (train_ids, test_ids))

    torch.set_num_threads(threads)
    model = language_model.train(train, len(ranks), flops, seed)
    token_bits = language_model.token_bits(model, test).cpu().numpy()
    line_starts = np.flatnonzero(test_ids == line_end)[:-1]
    line_bits: list[float] = np.add.reduceat(token_bits, line_starts).tolist()
    return line_bits


def _join_rows(rows: list[list[int]], line_end: int) -> Integers:
    """Return all ids as one array, with `line_end` at the start and after each row."""
    stream = [line_end]
    for ids in rows:
        stream += [*ids, line_end]
    return np.array(stream, np.int64)


def lm_scores(bits_by_seed: Sequence[Sequence[float]], test_lines: Sequence[str]) -> list[Score]:
    return ratio("bits_per_character", ALL, bits_by_seed, [len(line) + 1 for line in test_lines])


def _probe(candidate: Candidate) -> list[Score]:
    name, tokenizer, sha256, setup, _ = candidate
    options, test_lines = setup.options, _test_lines(setup)
    if not _keeps_text(tokenizer, test_lines, setup.threads):
        raise NotMeasurable(f"{name} loses text, so no language model was trained with it.")

    def train_model(seed: int) -> list[float]:
        setup.log(f"Training language model {seed + 1} of {options.seeds} with {name}")
        flops = options.lm_tflops * 1e12
        return lm_bits(tokenizer, _train_lines(setup), test_lines, flops, seed, setup.threads)

    key = [sha256, setup.texts.train, setup.records_of("test"), options.lm_tflops]
    seeds = range(options.seeds)
    bits = [setup.store.json([key, seed], functools.partial(train_model, seed)) for seed in seeds]
    return lm_scores(bits, test_lines)


@functools.lru_cache(maxsize=1)  # all tokenizers get the same lines
def _train_lines(setup: Setup) -> list[str]:
    texts = setup.texts
    assert texts.train
    share = _TRAIN_CHARS_PER_TFLOP * setup.options.lm_tflops / sum(map(len, texts.train_lines()))
    return sample_lines(texts.train_lines(), 1 + int(share * texts.train.lines))[0]


def _test_lines(setup: Setup) -> list[str]:
    lines = all_lines(setup.texts.domains)
    share = _TEST_CHARS / sum(map(len, lines))
    return sample_lines(lines, 1 + int(share * len(lines)))[0]


def _jobs(candidate: Candidate) -> Iterator[Job]:
    if candidate.setup.options.lm:
        yield lambda: _probe(candidate)


MEASURE = Measure({"bits_per_character": ScoreFormat("Bits/character", 3)}, _jobs)
