"""Encoding speed. The tokenizers take turns, so that a busy machine slows them all alike."""

import gc
import math
import random
import statistics
import time
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice, product

from kotok.compare.inputs.texts import Domain
from kotok.compare.measures.base import Measure, ScoreFormat
from kotok.compare.scores import ALL, Score
from kotok.errors import KotokError
from kotok.tokenizer import Tokenizer

_TURN_CHARS = 20_000
_TURNS_IN_ALL = 40
# A slow analyzer gets fewer turns, but at least one in each domain.
_SECONDS_IN_ALL = 2.0


def speed_scores(
    tokenizers: Mapping[str, Tokenizer], domains: Sequence[Domain]
) -> dict[str, list[Score]]:
    """Time one thread. Call this before the tokenizers see the text, as some keep a cache."""
    by_domain = [_time_domain(tokenizers, domain, 1 / len(domains)) for domain in domains]
    sizes = [int(domain.bytes.sum()) for domain in domains]
    scores = {}
    for name in tokenizers:
        speeds = [speed_by_name[name] for speed_by_name in by_domain]
        if all(speeds):
            overall = statistics.harmonic_mean(speeds, sizes)
            texts = [ALL, *(domain.name for domain in domains)]
            pairs = zip(texts, [overall, *speeds], strict=True)
            scores[name] = [Score("mb_per_second", text, speed) for text, speed in pairs]
    return scores


def _time_domain(
    tokenizers: Mapping[str, Tokenizer], domain: Domain, share: float
) -> dict[str, float]:
    """Return each tokenizer's MB/s. `share` is this domain's share of the turns and seconds."""
    turns = list(islice(_split_into_turns(domain.lines), math.ceil(share * _TURNS_IN_ALL)))
    seconds = dict.fromkeys(tokenizers, 0.0)
    bytes_done = dict.fromkeys(tokenizers, 0)
    generator = random.Random(domain.name)
    # Shuffle, because a tokenizer is faster after another has warmed MeCab's shared dictionary.
    schedule = list(product(tokenizers, turns))
    for name, lines in generator.sample(schedule, len(schedule)):
        if seconds[name] < share * _SECONDS_IN_ALL:
            seconds[name] += _time_turn(tokenizers[name], lines)
            bytes_done[name] += sum(len(line.encode()) for line in lines)
    return {name: bytes_done[name] / seconds[name] / 1e6 for name in tokenizers}


def _split_into_turns(lines: Sequence[str]) -> Iterator[list[str]]:
    turn: list[str] = []
    room = _TURN_CHARS
    for line in lines:
        turn.append(line[:_TURN_CHARS])
        room -= len(line)
        if room <= 0:
            yield turn
            turn, room = [], _TURN_CHARS
    if turn:
        yield turn


def _time_turn(tokenizer: Tokenizer, lines: list[str]) -> float:
    # With so many live objects, one garbage collection would take longer than the turn.
    was_collecting = gc.isenabled()
    gc.disable()
    try:
        start = time.perf_counter()
        tokenizer.encode_batch(lines, 1)
        return time.perf_counter() - start
    except KotokError:  # the other measures get the same error, and report it
        return float("inf")
    finally:
        if was_collecting:
            gc.enable()


# This measure has no jobs: the comparison calls `speed_scores` once, with all the tokenizers.
MEASURE = Measure({"mb_per_second": ScoreFormat("MB/s", 2)}, lambda _: ())
