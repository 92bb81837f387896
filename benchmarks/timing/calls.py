"""The other methods beside `encode_batch`, and decoding beside sentencepiece's."""

import functools
from collections.abc import Callable, Sequence
from typing import Any

from kotok import Tokenizer
from timing.bench import Bench, Report, Table
from timing.race import one_core, seconds_for

_ROUNDS = 6
# Of each text. Results that a caller keeps are timed with their cost to the collector.
_SHARE = 0.3


def measure(bench: Bench) -> Report:
    rows: Table = [["", "", *bench.texts]]
    with one_core():
        for name, tokenizer in bench.tokenizers.items():
            columns = [_ratios(bench, tokenizer, lines) for lines in bench.texts.values()]
            rows += [[name, key, *(f"{one[key]:.2f}" for one in columns)] for key in columns[0]]
    yield "Speed of a call for each line, as a ratio", rows


def _ratios(bench: Bench, tokenizer: Tokenizer, lines: list[str]) -> dict[str, float]:
    lines = lines[: int(len(lines) * _SHARE) + 1]
    plain = bench.plain_sentencepiece
    our_ids, their_ids = tokenizer.encode_batch(lines), plain.encode(lines)
    tokenizer.align(lines[0])  # builds the table that it shares with decode
    batch, loop, align, decode, their_loop, their_batch = _in_turns(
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


def _in_turns(*jobs: tuple[Callable[[Any], object], list[Any]]) -> list[float]:
    """In one round each job has other lines, so none finds its text in the processor's cache."""
    seconds = [1e-9] * len(jobs)
    for number in range(_ROUNDS):
        for index, (work, items) in enumerate(jobs):
            part, size = (number + index) % _ROUNDS, -(-len(items) // _ROUNDS)
            seconds[index] += seconds_for(work, items[part * size : (part + 1) * size])
    return seconds
