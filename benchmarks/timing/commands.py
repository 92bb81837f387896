"""Times the commands, from file to file and with their start-up, beside `encode_batch`."""

import functools
import shutil
import time

from timing.bench import MAIN, NOUNS, PLAIN, STANDALONE, Bench, Report, megabytes_of
from timing.processes import wall_seconds
from timing.race import one_core, seconds_for

# The file is this many times --megabytes, so that starting does not outweigh encoding.
_TIMES = {MAIN: 4, NOUNS: 4, STANDALONE: 16, PLAIN: 16}
_BATCH_LINES = 10_000


def measure(bench: Bench) -> Report:
    shards = bench.folder / "shards"
    commands = {
        "kotok encode --ids": ["encode", "--ids"],
        "kotok encode": ["encode"],
        "kotok pack": ["pack", "-o", str(shards)],
    }
    wall_seconds(
        bench, "-c", "import kotok.cli.commands.encode; kotok.pack"
    )  # compiles the modules

    rows = [["", "MB", "encode_batch", *commands]]
    for name, source in bench.sources.items():
        lines = bench.mixed_lines(_TIMES[name] * bench.megabytes)
        batches = [
            lines[start : start + _BATCH_LINES] for start in range(0, len(lines), _BATCH_LINES)
        ]
        encode = functools.partial(bench.tokenizers[name].encode_batch, threads=1)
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
        cells = [f"{megabytes / took:.1f} ({batch_seconds / took:.2f})" for took in seconds]
        rows.append([name, f"{megabytes:.0f}", f"{megabytes / batch_seconds:.1f}", *cells])
    yield "MB/s on one core, and as a ratio to encode_batch", rows
