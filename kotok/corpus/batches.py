"""Texts in portions for workers."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator
from itertools import accumulate, repeat
from operator import add
from typing import NamedTuple


class Batch(NamedTuple):
    weight: int
    texts: list[str]


def even_batches(batches: Iterable[Batch], size: int) -> Iterator[Batch]:
    """Where these end depends only on the texts, so a second run meets the same ones."""
    current, room = Batch(1, []), size
    for weight, texts in batches:
        # Each text counts one more than its length.
        starts = list(accumulate(map(add, map(len, texts), repeat(1)), initial=0))
        done = 0
        while done < len(texts):
            if room <= 0 or weight != current.weight:
                if current.texts:
                    yield current
                current, room = Batch(weight, []), size
            end = bisect_left(starts, starts[done] + room, done + 1, len(texts))
            current.texts.extend(texts[done:end])
            room -= starts[end] - starts[done]
            done = end
    if current.texts:
        yield current
