"""Texts in portions for workers."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple


class Batch(NamedTuple):
    weight: int
    texts: list[str]


def even_batches(batches: Iterable[Batch], size: int) -> Iterator[Batch]:
    """Where these end depends only on the texts, so a second run meets the same ones."""
    current, room = Batch(1, []), size
    for weight, texts in batches:
        for text in texts:
            if room <= 0 or weight != current.weight:
                if current.texts:
                    yield current
                current, room = Batch(weight, []), size
            current.texts.append(text)
            room -= len(text) + 1
    if current.texts:
        yield current
