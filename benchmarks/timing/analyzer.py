"""Times the analyzer's methods, and encoding with user words, beside `encode_batch`."""

import functools
import random
import warnings
from collections import Counter
from collections.abc import Callable
from typing import Any

import kotok
from timing.bench import MAIN, Bench, Report, Rows
from timing.race import each, one_core, seconds_for, time_in_turns

_COMMON_NOUNS = 5000
_LOADED_WORDS = 100_000


def measure(bench: Bench) -> Report:
    with one_core():
        columns = [_ratios(bench, lines) for lines in bench.texts.values()]
        rows: Rows = [["", *bench.texts]]
        rows += [[key, *(f"{column[key]:.2f}" for column in columns)] for key in columns[0]]
        yield f"Speed ÷ that of encode_batch with {MAIN}", rows
        yield f"Seconds to load {_LOADED_WORDS:,} user words", _loading_rows(bench)


def _ratios(bench: Bench, lines: list[str]) -> dict[str, float]:
    """The nouns come from the first half of the lines, and the second half is timed."""
    mecab, plain = kotok.analyzer(), bench.tokenizers[MAIN]
    first_half, timed = lines[: len(lines) // 2], lines[len(lines) // 2 :]
    counts = Counter(noun for line in first_half for noun in mecab.nouns(line))
    nouns = [noun for noun, _ in counts.most_common() if noun.isalnum()]
    longer_nouns = [noun for noun in nouns if len(noun) > 1]
    jobs: dict[str, Callable[[Any], object]] = {
        "pos, in a loop": each(mecab.pos),
        "nouns, in a loop": each(mecab.nouns),
        "morphemes, in a loop": each(mecab.morphemes),
    }
    for label, words in (("of two syllables or more", longer_nouns), ("of any length", nouns)):
        words = words[:_COMMON_NOUNS]
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", kotok.KotokWarning)  # about unused words
            tokenizer = kotok.extend(
                plain, timed[:1], 1, user_words=words, split_user_words=True, progress=False
            )
        name = f"encode_batch, with up to {_COMMON_NOUNS:,} nouns {label}"
        jobs[name] = functools.partial(tokenizer.encode_batch, threads=1)

    baseline = functools.partial(plain.encode_batch, threads=1)
    # The jobs would share what a thread remembers of eojeols, so no two get the same lines.
    works: list[Callable[[Any], object]] = [baseline, *jobs.values()]
    parts = [timed[index :: len(works)] for index in range(len(works))]
    seconds = time_in_turns(*zip(works, parts, strict=True))
    speeds = [sum(map(len, part)) / time for part, time in zip(parts, seconds, strict=True)]
    baseline_speed = max(speeds.pop(0), 1e-9)
    return {name: speed / baseline_speed for name, speed in zip(jobs, speeds, strict=True)}


def _loading_rows(bench: Bench) -> Rows:
    chooser = random.Random(0)
    syllables = [chr(code) for code in range(ord("가"), ord("힣") + 1)]
    lengths = chooser.choices(range(2, 7), k=_LOADED_WORDS)
    words = ["".join(chooser.choices(syllables, k=length)) for length in lengths]
    path = bench.write_text_file([f"{word}\tNNP" for word in words])
    seconds = seconds_for(lambda file: kotok.analyzer(user_words=file), path)
    return [["An analyzer, from a file of words and tags", f"{seconds:.2f}"]]
