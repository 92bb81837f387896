"""Trains in a process of its own: `train_once.py LIBRARY STRATEGY CORPUS...`.

It prints the seconds in all, the seconds after the last text was read, and the peak memory in MB.
"""

import resource
import sys
import time
from collections.abc import Iterator
from pathlib import Path

import kotok
from kotok.corpus import read_corpus
from kotok.strategies.parsing import parse_strategy


def train_with_tokenizers(texts: Iterator[str], strategy: str) -> None:
    from tokenizers import Regex, Tokenizer, models, pre_tokenizers, trainers

    _, stage, learner = parse_strategy(strategy)
    assert isinstance(stage, kotok.pre_tokenizers.Gpt)
    tokenizer = Tokenizer(models.BPE())
    split = pre_tokenizers.Split(Regex(stage.pattern), "isolated")
    to_bytes = pre_tokenizers.ByteLevel(add_prefix_space=False, use_regex=False)
    tokenizer.pre_tokenizer = pre_tokenizers.Sequence([split, to_bytes])
    trainer = trainers.BpeTrainer(
        vocab_size=learner.vocab_size, initial_alphabet=to_bytes.alphabet(), show_progress=False
    )
    tokenizer.train_from_iterator(texts, trainer)


def main(library: str, strategy: str, *paths: str) -> None:
    start = end_of_reading = time.perf_counter()

    def texts() -> Iterator[str]:
        nonlocal end_of_reading
        yield from read_corpus(list(map(Path, paths)))
        end_of_reading = time.perf_counter()

    if library == "kotok":
        kotok.train(texts(), strategy, progress=False)
    else:
        train_with_tokenizers(texts(), strategy)
    end = time.perf_counter()
    bytes_per_unit = 1 if sys.platform == "darwin" else 1024
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * bytes_per_unit
    print(f"{end - start:.0f} {end - end_of_reading:.0f} {peak / 1e6:,.0f}")


if __name__ == "__main__":
    main(*sys.argv[1:])
