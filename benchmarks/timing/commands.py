"""The commands, from file to file and with their start-up, beside `encode_batch`."""

import functools
import shutil
import time

from timing.bench import Bench, Report, size_of
from timing.processes import wall_seconds
from timing.race import one_core, seconds_for

# The file is this many times --megabytes, so that starting does not outweigh encoding.
_TIMES = 4
_BATCH_LINES = 10_000


def measure(bench: Bench) -> Report:
    lines = bench.mixed(_TIMES * bench.megabytes)
    batches = [lines[start : start + _BATCH_LINES] for start in range(0, len(lines), _BATCH_LINES)]
    file, shards, megabytes = bench.file_of(lines), bench.folder / "shards", size_of(lines)
    commands = {
        "encode --ids": ["encode", "--ids"],
        "encode": ["encode"],
        "pack": ["pack", "-o", str(shards)],
    }
    for command in commands.values():  # compiles its modules
        wall_seconds(bench, "-m", "kotok", *command, "--help")
    wall_seconds(bench, "-c", "import kotok; kotok.pack")

    rows = [["", "encode_batch", *(f"kotok {title}" for title in commands)]]
    for name, source in bench.sources.items():
        encode = functools.partial(bench.tokenizers[name].encode_batch, threads=1)
        options = ["-t", source, "--threads", "1", "-q", str(file)]
        batch, seconds = 0.0, []
        with one_core():
            for turn, command in enumerate(commands.values()):
                share = batches[turn :: len(commands)]
                batch += sum(seconds_for(encode, part, time.perf_counter) for part in share)
                seconds.append(wall_seconds(bench, "-m", "kotok", *command, *options))
        shutil.rmtree(shards)
        cells = [f"{megabytes / took:.1f} ({batch / took:.2f})" for took in seconds]
        rows.append([name, f"{megabytes / batch:.1f}", *cells])
    yield f"MB/s on one core for {megabytes:.0f} MB, and as a ratio to encode_batch", rows
