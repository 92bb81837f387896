"""Times the other methods beside `encode_batch`, and decoding beside sentencepiece's."""

import functools
import math
from collections.abc import Callable, Sequence
from typing import Any

from kotok import Tokenizer
from timing.bench import Bench, Report, Rows
from timing.race import one_core, seconds_for

_ROUNDS = 6
# The share of each text that is used. A time includes the garbage collection of the results.
_SHARE = 0.3


def measure(bench: Bench) -> Report:
    rows: Rows = [["", "", *bench.texts]]
    with one_core():
        for name, tokenizer in bench.tokenizers.items():
            columns = [_ratios(bench, tokenizer, lines) for lines in bench.texts.values()]
            rows += [
                [name, key, *(f"{column[key]:.2f}" for column in columns)] for key in columns[0]
            ]
    yield "Speed of a call for each line, as a ratio", rows


def _ratios(bench: Bench, tokenizer: Tokenizer, lines: list[str]) -> dict[str, float]:
    lines = lines[: int(len(lines) * _SHARE) + 1]
    plain = bench.plain_sentencepiece
    our_ids, their_ids = tokenizer.encode_batch(lines), plain.encode(lines)
    tokenizer.align(lines[0])  # builds the table that align and decode share
    batch, loop, align, decode, their_loop, their_batch = _time_in_turns(
        (functools.partial(tokenizer.encode_batch, threads=1), lines),
        (_each(tokenizer.encode), lines),
        (_each(tokenizer.align), lines),
        (_each(tokenizer.decode), our_ids),
        (_each(plain.decode), their_ids),
        (functools.partial(plain.decode, num_threads=1), their_ids),
    )
    return {
        "encode ÷ encode_batch": batch / loop,
        "align ÷ encode_batch": batch / align,
        "decode ÷ sentencepiece's": min(their_loop, their_batch) / decode,
    }


def _each(method: Callable[[Any], object]) -> Callable[[Sequence[Any]], object]:
    return lambda items: [method(item) for item in items]


def _time_in_turns(*jobs: tuple[Callable[[Any], object], list[Any]]) -> list[float]:
    """In a round each job gets different lines, so no job finds its text in the CPU's cache."""
    seconds = [1e-9] * len(jobs)
    for number in range(_ROUNDS):
        for index, (work, items) in enumerate(jobs):
            part, size = (number + index) % _ROUNDS, math.ceil(len(items) / _ROUNDS)
            seconds[index] += seconds_for(work, items[part * size : (part + 1) * size])
    return seconds
