"""Times the commands, from file to file and with their start-up, beside `encode_batch`."""

import functools
import shutil
import time
from pathlib import Path

import numpy as np

import kotok
from timing.bench import LLM, MAIN, NOUNS, PLAIN, STANDALONE, Bench, Report, figure
from timing.processes import wall_seconds
from timing.race import megabytes_of, one_core, seconds_for

# The file is this many times --megabytes, so that starting does not outweigh encoding.
_TIMES = {MAIN: 3, NOUNS: 3, STANDALONE: 10, PLAIN: 10}
_BATCH_LINES = 10_000


def measure(bench: Bench) -> Report:
    shards = bench.folder / "shards"
    commands = {
        "`kotok encode --ids`": ["encode", "--ids"],
        "`kotok encode`": ["encode"],
        "`kotok pack`": ["pack", "-o", str(shards)],
    }
    compile_modules = "import kotok.cli.commands.encode; kotok.pack"
    wall_seconds(bench, "-c", compile_modules)

    rows = [["", "MB", "`encode_batch`", *commands]]
    for name, source in (bench.sources | {LLM: LLM}).items():
        # The tokenizer for LLMs has a cache, so its text must not repeat.
        lines = bench.mixed if name == LLM else bench.mixed_lines(_TIMES[name] * bench.megabytes)
        batches = _batches(lines)
        tokenizer = bench.tokenizers.get(name) or kotok.load(source)
        encode = functools.partial(tokenizer.encode_batch, threads=1)
        options = ["-t", source, "--threads", "1", "-q", str(bench.write_text_file(lines))]
        megabytes = megabytes_of(lines)
        batch_seconds = 0.0
        seconds = []
        with one_core():
            for turn, command in enumerate(commands.values()):
                share = batches[turn :: len(commands)]
                batch_seconds += sum(seconds_for(encode, part, time.perf_counter) for part in share)
                seconds.append(wall_seconds(bench, "-m", "kotok", *command, *options))
        shutil.rmtree(shards)
        cells = [f"{figure(megabytes / took)} ({batch_seconds / took:.2f})" for took in seconds]
        rows.append([name, f"{megabytes:.0f}", figure(megabytes / batch_seconds), *cells])
    rows.append(_packed_by_hand(bench))
    yield "Commands: MB/s on one core, and ÷ `encode_batch`", rows


def _packed_by_hand(bench: Bench) -> list[str]:
    """Time the peer of `kotok pack`. It has no start-up to pay for, and writes no index."""
    lines, model = bench.mixed_lines(bench.megabytes), bench.plain_sentencepiece

    def pack(file: Path) -> None:
        with open(bench.folder / "output", "wb") as output:
            for batch in _batches(file.read_text("utf-8").split("\n")):
                rows = model.encode(batch, return_type="numpy", num_threads=1)
                np.concatenate(rows).astype(np.uint16).tofile(output)

    megabytes = megabytes_of(lines)
    with one_core():
        speed = megabytes / seconds_for(pack, bench.write_text_file(lines), time.perf_counter)
    return ["Plain sentencepiece, then NumPy", f"{megabytes:.0f}", "", "", "", figure(speed)]


def _batches(lines: list[str]) -> list[list[str]]:
    return [lines[start : start + _BATCH_LINES] for start in range(0, len(lines), _BATCH_LINES)]
