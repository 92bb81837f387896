"""Times the other methods beside `encode_batch`, and decoding beside sentencepiece's."""

import functools

from kotok import Tokenizer
from timing.bench import Bench, Report, Rows
from timing.race import each, one_core, time_in_turns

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
    batch, loop, align, decode, their_loop, their_batch = time_in_turns(
        (functools.partial(tokenizer.encode_batch, threads=1), lines),
        (each(tokenizer.encode), lines),
        (each(tokenizer.align), lines),
        (each(tokenizer.decode), our_ids),
        (each(plain.decode), their_ids),
        (functools.partial(plain.decode, num_threads=1), their_ids),
    )
    return {
        "encode ÷ encode_batch": batch / loop,
        "align ÷ encode_batch": batch / align,
        "decode ÷ sentencepiece's": min(their_loop, their_batch) / decode,
    }
