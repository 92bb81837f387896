"""Encoding speed. The tokenizers take turns, so that a slow moment of the machine hits all."""

import gc
import math
import random
import statistics
import time
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice, product

from kotok.compare.inputs.texts import Domain
from kotok.compare.measures.base import Column, Measure
from kotok.compare.scores import ALL, Score
from kotok.errors import KotokError
from kotok.tokenizer import Tokenizer

_TURN_CHARS = 20_000
_TURNS_IN_ALL = 40
# A slow analyzer gets fewer turns, but one in each domain.
_SECONDS_IN_ALL = 2.0


def speed_scores(
    tokenizers: Mapping[str, Tokenizer], domains: Sequence[Domain]
) -> dict[str, list[Score]]:
    """Time one thread. Call this before the tokenizers see the text, since some keep a cache."""
    by_domain = [_race(tokenizers, domain, 1 / len(domains)) for domain in domains]
    sizes = [int(domain.bytes.sum()) for domain in domains]
    scores = {}
    for name in tokenizers:
        speeds = [speeds[name] for speeds in by_domain]
        if all(speeds):
            overall = statistics.harmonic_mean(speeds, sizes)
            texts = [ALL, *(domain.name for domain in domains)]
            pairs = zip(texts, [overall, *speeds], strict=True)
            scores[name] = [Score("mb_per_second", text, speed) for text, speed in pairs]
    return scores


def _race(tokenizers: Mapping[str, Tokenizer], domain: Domain, share: float) -> dict[str, float]:
    turns = list(islice(_turns(domain.lines), math.ceil(share * _TURNS_IN_ALL)))
    seconds = dict.fromkeys(tokenizers, 0.0)
    done = dict.fromkeys(tokenizers, 0)
    chance = random.Random(domain.name)
    # Tokenizers share MeCab's dictionary, so none may always follow another on the same lines.
    schedule = list(product(tokenizers, turns))
    for name, lines in chance.sample(schedule, len(schedule)):
        if seconds[name] < share * _SECONDS_IN_ALL:
            seconds[name] += _seconds(tokenizers[name], lines)
            done[name] += sum(len(line.encode()) for line in lines)
    return {name: done[name] / seconds[name] / 1e6 for name in tokenizers}


def _turns(lines: Sequence[str]) -> Iterator[list[str]]:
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


def _seconds(tokenizer: Tokenizer, lines: list[str]) -> float:
    # One collection, among so many live objects, would take longer than the turn.
    was_collecting = gc.isenabled()
    gc.disable()
    try:
        start = time.perf_counter()
        tokenizer.encode_batch(lines, 1)
        return time.perf_counter() - start
    except KotokError:  # the other measures meet it too, and report it
        return float("inf")
    finally:
        if was_collecting:
            gc.enable()


# It has no jobs of its own: the comparison calls `speed_scores` once, with all the tokenizers.
MEASURE = Measure(
    {
        "mb_per_second": Column("MB/s", 2),
    },
    lambda _: (),
)
