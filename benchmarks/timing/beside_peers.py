"""Times batch encoding beside the peers."""

import functools
from typing import Any

import numpy as np
from peers import Contestant, byte_level_peers, morpheme_peers, with_sentencepiece

from kotok import Tokenizer
from kotok.cli.console import note
from timing.bench import (
    MAIN,
    NOUNS,
    PLAIN,
    STANDALONE,
    VOCAB_SIZE,
    Bench,
    Report,
    as_documents,
    megabytes_of,
)
from timing.race import one_core, race

_DOCUMENT_MEGABYTES = 0.03
_SENTENCEPIECE = "plain sentencepiece"
_RATIOS = (
    (MAIN, "by hand"),
    (MAIN, _SENTENCEPIECE),
    (NOUNS, MAIN),
    (STANDALONE, _SENTENCEPIECE),
    (PLAIN, _SENTENCEPIECE),
    (STANDALONE, "gigatoken"),
    (PLAIN, "gigatoken"),
)


def measure(bench: Bench) -> Report:
    note("Training the peers' vocabularies")
    peers = [
        *morpheme_peers(bench.training_lines, VOCAB_SIZE),
        with_sentencepiece(_SENTENCEPIECE, None, bench.plain_sentencepiece),
    ]
    with one_core():
        contestants = [
            *(_list_contestant(name, tokenizer) for name, tokenizer in bench.tokenizers.items()),
            *(_flat_contestant(name, bench.tokenizers[name]) for name in (STANDALONE, PLAIN)),
            *peers,
            *byte_level_peers(bench.training_lines, VOCAB_SIZE, bench.folder),
        ]
        columns = {}
        for name, lines in bench.texts.items():
            note(f"Timing {name}")
            sentences, others = lines[: len(lines) // 2], lines[len(lines) // 2 :]
            documents = as_documents(others, int(megabytes_of(others) / _DOCUMENT_MEGABYTES) + 2)
            columns[name] = race(contestants, sentences)
            columns[f"{name} docs"] = race(contestants, documents)

    speeds = columns.values()
    rows = [
        [
            contestant.name,
            f"{contestant.vocab_size:,}",
            *(f"{speed[contestant.name]:.2f}" for speed in speeds),
        ]
        for contestant in contestants
    ]
    yield "MB/s on one thread, for lines and for documents of 30 KB", [["", "ids", *columns], *rows]
    rows = [
        [f"{ours} ÷ {other}", *(f"{speed[ours] / speed[other]:.2f}" for speed in speeds)]
        for ours, other in _RATIOS
        if any(other == contestant.name for contestant in contestants)
    ]
    yield "Ratios of those speeds", [["", *columns], *rows]


def _list_contestant(name: str, tokenizer: Tokenizer) -> Contestant:
    encode = functools.partial(tokenizer.encode_batch, threads=1)
    return Contestant(name, tokenizer.vocab_size, encode, tokenizer.decode)


def _flat_contestant(name: str, tokenizer: Tokenizer) -> Contestant:
    def as_lists(flat: Any) -> list[list[int]]:
        return [ids.tolist() for ids in np.split(flat[0], np.cumsum(flat[1])[:-1])]

    encode = functools.partial(tokenizer.encode_flat, threads=1)
    return Contestant(f"{name}, flat", tokenizer.vocab_size, encode, tokenizer.decode, as_lists)
