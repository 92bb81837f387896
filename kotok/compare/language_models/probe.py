"""One run of the probe: trains a transformer, and scores it along the way. It needs PyTorch."""

import time
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
import torch

from kotok.compare.language_models import kneser_ney
from kotok.compare.language_models.checkpoint import Checkpoint
from kotok.compare.language_models.plan import (
    CURVE,
    EQUAL_COMPUTE,
    EQUAL_TEXT,
    SAME_TEXT_NGRAM,
    Plan,
    Run,
)
from kotok.compare.language_models.streams import Stream, characters_of
from kotok.compare.language_models.training import MakeEmbedding, Training
from kotok.tokenizer import Tokenizer

_CHECKPOINT_SECONDS = 60


def run_probe(
    tokenizer: Tokenizer,
    train_lines: Sequence[str],
    test: Stream,
    plan: Plan,
    *,
    seed: int,
    threads: int,
    checkpoint_path: Path | None,
    log: Callable[[str], None],
    make_embedding: MakeEmbedding | None = None,
) -> Run:
    """Train on the lines in their order. A run that was stopped goes on from its checkpoint.

    The caller deletes the checkpoint, once it has stored the result.
    """
    train = Stream.of(tokenizer, train_lines, threads)
    line_ends, characters = train.line_ends(), np.cumsum([0, *characters_of(train_lines)])
    tokens_per_step = plan.recipe.tokens_per_step

    budget = plan.steps(train.line_end + 1)
    stops = {name: max(1, round(share * budget)) for name, share in CURVE.items()}
    equal_text_tokens = np.interp(plan.equal_text_characters, characters, line_ends)
    stops[EQUAL_TEXT] = max(1, round(equal_text_tokens / tokens_per_step))

    torch.set_num_threads(threads)
    training = Training(train, plan.recipe, seed, make_embedding)
    checkpoint = Checkpoint(checkpoint_path, training, [train.ids, test.ids], [plan, seed])
    bits_by_step = checkpoint.restore()
    if training.steps:
        log(f"Going on from step {training.steps:,}")
    saved_at = time.monotonic()
    for stop in sorted(set(stops.values()) - set(bits_by_step)):
        while training.steps < stop:
            training.step()
            if time.monotonic() - saved_at >= _CHECKPOINT_SECONDS:
                checkpoint.save(bits_by_step)
                log(f"Step {training.steps:,} of {max(stops.values()):,}")
                saved_at = time.monotonic()
        bits_by_step[stop] = training.line_bits(test).tolist()

    line_bits = {name: bits_by_step[stop] for name, stop in stops.items()}
    tokens = stops[EQUAL_COMPUTE] * tokens_per_step
    lines_read = min(int(np.searchsorted(line_ends, tokens)), len(train_lines))
    line_bits[SAME_TEXT_NGRAM] = kneser_ney.line_bits(train.first_lines(lines_read), test).tolist()
    passes = max(1.0, tokens / int(line_ends[-1]))
    return Run(line_bits, int(characters[lines_read]), passes)
