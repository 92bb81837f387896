"""Times each shipped tokenizer, through each of its main ways in."""

import dataclasses
import importlib.util

import kotok
from kotok.cli.console import note
from kotok.loading import shipped_tokenizers
from timing import ways
from timing.bench import Bench, Report, figure
from timing.race import one_core, race

_COLUMNS = (
    ways.LOOP,
    ways.FLAT,
    ways.ALIGN,
    ways.ALIGN_FLAT,
    ways.PADDED,
    ways.PADDED_OFFSETS,
    ways.SAMPLE,
    ways.DECODE,
    ways.STREAM,
    ways.CHUNK,
)
_ROUNDS = 3
_TURN_SECONDS = 0.035


def measure(bench: Bench) -> Report:
    rows = [["", "MB/s", *_COLUMNS]]
    with one_core():
        for name in shipped_tokenizers():
            if name.startswith("kiwi") and not importlib.util.find_spec("kiwipiepy"):
                note(f"kiwipiepy is not installed, so {name} is left out.")
                continue
            speeds = _speeds(bench.tokenizers.get(name) or kotok.load(name), bench.mixed)
            batch = speeds[ways.BATCH]
            ratios = [figure(speeds[way] / batch) if way in speeds else "" for way in _COLUMNS]
            rows.append([f"`{name}`", figure(batch), *ratios])
    yield "Shipped tokenizers: MB/s of `encode_batch`, and each other speed ÷ that", rows


def _speeds(tokenizer: kotok.Tokenizer, lines: list[str]) -> dict[str, float]:
    names = [ways.BATCH, *_COLUMNS]
    try:
        tokenizer.sample("")
    except kotok.KotokError:  # its model has one way to encode a text
        names.remove(ways.SAMPLE)
    calls = ways.ways_into(tokenizer)
    # A tokenizer may have a cache, so no two of its calls get the same lines.
    contestants = [
        dataclasses.replace(calls[name], share=(index, len(names)))
        for index, name in enumerate(names)
    ]
    return race(contestants, lines, _ROUNDS, _TURN_SECONDS)
