"""Measures a model by characters, so that models with different tokenizers can be compared."""

import math
import time
from collections.abc import Sequence
from itertools import islice
from pathlib import Path
from typing import Any

import torch
from torch.nn.functional import cross_entropy
from torch.nn.utils.rnn import pad_sequence

import kotok

SCORED_LINES, LINE_CHARACTERS = 104, 100
PROMPTS, PROMPT_CHARACTERS, GENERATED_TOKENS = 8, 20, 32
_BATCH_LINES = 4
_PADDING = -100  # cross_entropy skips this target


def scored_lines(files: Sequence[Path]) -> list[str]:
    """Return the starts of the first lines, with the same number of lines from each file."""
    share = max(1, SCORED_LINES // len(files))
    firsts = [line for file in files for line in islice(kotok.Corpus(file), share)]
    if not firsts:
        raise kotok.KotokError(f"{files[0]} has no text; give a file with some lines to score")
    return [line.lstrip()[:LINE_CHARACTERS] for line in firsts]


def _after_line_end(tokenizer: kotok.Tokenizer, line: str) -> torch.Tensor:
    """Return the ids of a line end and the line, as training has them."""
    leading_spaces = len(tokenizer.encode("\n")) - 1  # Llama 2 puts a space before each text
    return torch.tensor(tokenizer.encode("\n" + line)[leading_spaces:])


@torch.no_grad()
def bits_per_character(model: Any, tokenizer: kotok.Tokenizer, lines: Sequence[str]) -> float:
    rows = sorted((_after_line_end(tokenizer, line) for line in lines), key=len)
    nats = 0.0
    for start in range(0, len(rows), _BATCH_LINES):
        ids = pad_sequence(rows[start : start + _BATCH_LINES], True, _PADDING).to(model.device)
        logits = model(ids[:, :-1].clamp(min=0), use_cache=False).logits
        nats += cross_entropy(logits.flatten(0, 1), ids[:, 1:].flatten(), reduction="sum").item()
    return nats / math.log(2) / sum(map(len, lines))


def characters_per_second(model: Any, tokenizer: kotok.Tokenizer, lines: Sequence[str]) -> float:
    """Time the sampling of text after the starts of some lines, one prompt at a time."""
    characters, seconds = 0, 0.0
    for line in lines[:: max(1, len(lines) // PROMPTS)]:
        prompt = _after_line_end(tokenizer, line[:PROMPT_CHARACTERS])[None].to(model.device)
        start = time.perf_counter()
        ids = model.generate(
            prompt,
            attention_mask=torch.ones_like(prompt),
            do_sample=True,
            min_new_tokens=GENERATED_TOKENS,
            max_new_tokens=GENERATED_TOKENS,
            suppress_tokens=list(range(tokenizer.vocab_size, model.config.vocab_size)) or None,
        )
        seconds += time.perf_counter() - start
        characters += len(tokenizer.decode(ids[0, prompt.shape[1] :].tolist()))
    return characters / seconds
