"""Hashes the batches of a corpus, and prepares them for workers in other processes."""

import hashlib
from collections.abc import Iterable, Iterator
from typing import Any

from kotok.corpus.batches import Batch
from kotok.packing.manifest import Input

_SEPARATOR = b"\xff"  # UTF-8 never has this byte


class Texts(list[str]):
    """Texts that are pickled as the UTF-8 that was hashed. That saves making it twice."""

    def __init__(self, texts: list[str]) -> None:
        super().__init__(texts)
        self.utf8_parts = [_SEPARATOR.join(map(str.encode, texts))]

    def add(self, other: "Texts") -> None:
        self.extend(other)
        self.utf8_parts += other.utf8_parts

    def __reduce__(self) -> tuple[Any, ...]:
        return _split_texts, (self.utf8_parts,)


def _split_texts(utf8_parts: list[bytes]) -> list[str]:
    return [text.decode() for part in utf8_parts for text in part.split(_SEPARATOR)]


BatchTag = tuple[int, Input]
"""How many times a batch is written, and the count and hash of all texts up to its end."""
TaggedBatch = tuple[BatchTag, Texts]


def hash_batches(batches: Iterable[Batch]) -> Iterator[TaggedBatch]:
    """Yield the tag and the texts of each batch.

    A hash of the texts, unlike a hash of the files, also detects a change in a pipe or an iterable.
    """
    sha256, count = hashlib.sha256(), 0
    for batch in batches:
        texts = Texts(batch.texts)
        sha256.update(b"\xfe%d\xff" % batch.weight)
        sha256.update(texts.utf8_parts[0])
        count += len(texts)
        yield (batch.weight, Input(count, sha256.hexdigest())), texts


def merge_batches(batches: Iterable[TaggedBatch], min_bytes: int) -> Iterator[TaggedBatch]:
    """Join neighbours until they have `min_bytes`. That changes no byte of the shards.

    A batch with a weight stays alone, since it is repeated as a whole.
    """
    held: TaggedBatch | None = None
    for tag, texts in batches:
        weight, _ = tag
        if held and weight == 1:
            held[1].add(texts)
            texts = held[1]
        elif held:
            yield held
        held = tag, texts
        if weight > 1 or sum(map(len, texts.utf8_parts)) >= min_bytes:
            yield held
            held = None
    if held:
        yield held
