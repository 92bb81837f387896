"""Groups texts into batches."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator
from itertools import accumulate
from typing import NamedTuple

from kotok.errors import KotokError

_BATCH_TEXTS = 500


class Batch(NamedTuple):
    """Texts that have the same weight."""

    weight: int
    texts: list[str]


def in_batches(texts: Iterable[str]) -> Iterator[list[str]]:
    """Group texts into small batches. Before an error, yield the texts that were already read."""
    batch: list[str] = []
    try:
        for text in texts:
            batch.append(text)
            if len(batch) == _BATCH_TEXTS or len(text) > 10_000:
                yield batch
                batch = []
    except KotokError:
        yield batch
        raise
    yield batch


def even_batches(batches: Iterable[Batch], size: int) -> Iterator[Batch]:
    """Regroup the texts into batches of about `size` characters.

    Where a batch ends depends only on the texts, so a resumed run gets the same batches.
    """
    current, room = Batch(1, []), size
    for weight, texts in batches:
        # Each text counts one more than its length, so that empty texts fill a batch too.
        starts = list(accumulate([len(text) + 1 for text in texts], initial=0))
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
