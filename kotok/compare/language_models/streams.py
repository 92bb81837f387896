"""Turns lines into the ids that a language model reads, and its bits back into bits for lines."""

import heapq
import itertools
import random
from collections.abc import Iterable, Iterator
from typing import NamedTuple
from unicodedata import normalize

import numpy as np
from numpy.typing import NDArray

from kotok.tokenizer import Tokenizer, codec_of

Integers = NDArray[np.int64]
Bits = NDArray[np.float64]


class Stream(NamedTuple):
    """The ids of many lines in one array, with `line_end` at the start and after each line."""

    ids: Integers
    line_end: int
    """The id after the tokenizer's last one. So a model has `line_end + 1` ids."""

    @classmethod
    def of(cls, tokenizer: Tokenizer, lines: Iterable[str], threads: int) -> "Stream":
        id_bytes, length_bytes = codec_of(tokenizer).encode_flat(lines, threads, None, None)
        ids = np.frombuffer(id_bytes, np.uint32).astype(np.int64)
        ends = np.cumsum(np.frombuffer(length_bytes, np.int64))
        return cls(np.insert(ids, np.append(0, ends), tokenizer.vocab_size), tokenizer.vocab_size)

    def line_ends(self) -> Integers:
        """Return the position of each `line_end`. Entry n is the number of tokens in n lines."""
        return np.flatnonzero(self.ids == self.line_end)

    def rows(self) -> Iterator[list[int]]:
        """Yield the ids of each line."""
        for start, end in itertools.pairwise(self.line_ends()):
            yield self.ids[start + 1 : end].tolist()

    def first_lines(self, count: int) -> "Stream":
        return Stream(self.ids[: self.line_ends()[count] + 1], self.line_end)

    def sum_by_line(self, token_bits: Bits) -> Bits:
        """`token_bits` has a number for each id except the first."""
        return np.add.reduceat(token_bits, self.line_ends()[:-1])


def in_nfc(lines: Iterable[str]) -> list[str]:
    """Most tokenizers apply NFC. If the lines were not NFC, the others would pay for more text."""
    return [normalize("NFC", line) for line in lines]


def characters_of(lines: Iterable[str]) -> Integers:
    """Count the characters of each line, with its line end."""
    return np.array([len(line) + 1 for line in lines], np.int64)


def shuffled_sample(lines: Iterable[str], characters: int, seed: int) -> list[str]:
    """Return random lines with this many characters, or all lines if there are too few.

    A larger sample with the same seed starts with the same lines, in the same order.
    """
    generator = random.Random(seed)
    kept: list[tuple[float, str]] = []  # a heap, with the line that would come last on top
    total = 0
    for line in lines:
        priority = generator.random()
        if total < characters or priority > kept[0][0]:
            composed = normalize("NFC", line)
            heapq.heappush(kept, (priority, composed))
            total += len(composed) + 1
            while total - len(kept[0][1]) - 1 >= characters:
                total -= len(heapq.heappop(kept)[1]) + 1
    return [line for _, line in sorted(kept, reverse=True)]
