"""How well a small language model predicts text through a tokenizer, at equal compute."""

from collections.abc import Sequence
from itertools import chain

import numpy as np

from kotok._util.extras import require
from kotok.compare.measures.plain_text import round_trips
from kotok.compare.measures.scores import ALL, Score, ratio
from kotok.tokenizer import Tokenizer

_MIN_ROUND_TRIPS = 0.99


class TooLossy(Exception):
    """Text that a tokenizer drops costs its model no bits."""


def device_name() -> str:
    return "cuda" if require("torch", "the language model probe").cuda.is_available() else "cpu"


def check_keeps_text(tokenizer: Tokenizer, lines: Sequence[str], threads: int) -> None:
    pairs = zip(tokenizer.encode_batch(lines, threads), lines, strict=True)
    if sum(round_trips(tokenizer, *pair) for pair in pairs) < _MIN_ROUND_TRIPS * len(lines):
        raise TooLossy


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
