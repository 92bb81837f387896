"""What `Tokenizer.align_flat` returns, and how lists become its arrays."""

from collections.abc import Iterable, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from kotok.core.alignment import Alignment

NO_WORD = -1


class FlatEncoding(NamedTuple):
    """The tokens of many texts, end to end in NumPy arrays. `Tokenizer.align_flat` returns it.

    Attributes:
        ids: The id of each token, as uint32.
        lengths: The number of tokens of each text, as int64.
        offsets: The start and the end of each token in its own text, as int64. The shape is
            (tokens, 2).
        word_ids: The eojeol of each token in its own text, as int64. It is -1 for a special token,
            and for a token of white space that is not a folded space.

    Example:
        >>> flat = kotok.load("mecab+bpe-32k").align_flat(["학교에 간다", "눈"])
        >>> flat.lengths.tolist(), flat.word_ids.tolist()
        ([3, 1], [0, 0, 1, 0])
    """

    ids: NDArray[np.uint32]
    lengths: NDArray[np.int64]
    offsets: NDArray[np.int64]
    word_ids: NDArray[np.int64]


def from_buffers(
    ids: bytearray, lengths: bytearray, offsets: bytearray, word_ids: bytearray
) -> FlatEncoding:
    return FlatEncoding(
        np.frombuffer(ids, np.uint32),
        np.frombuffer(lengths, np.int64),
        np.frombuffer(offsets, np.int64).reshape(-1, 2),
        np.frombuffer(word_ids, np.int64),
    )


def from_lists(texts: Sequence[Alignment]) -> FlatEncoding:
    ids = chain.from_iterable(ids for ids, _, _ in texts)
    spans = chain.from_iterable(offsets for _, offsets, _ in texts)
    words = chain.from_iterable(word_ids for _, _, word_ids in texts)
    return FlatEncoding(
        np.fromiter(ids, np.uint32),
        np.array([len(ids) for ids, _, _ in texts], np.int64),
        np.fromiter(chain.from_iterable(spans), np.int64).reshape(-1, 2),
        np.array([NO_WORD if word is None else word for word in words], np.int64),
    )


def to_lists(flat: FlatEncoding) -> list[Alignment]:
    ids = flat.ids.tolist()
    offsets = list(zip(*flat.offsets.T.tolist(), strict=True))
    word_ids = [None if word == NO_WORD else word for word in flat.word_ids.tolist()]
    texts = []
    start = 0
    for end in np.cumsum(flat.lengths).tolist():
        texts.append((ids[start:end], offsets[start:end], word_ids[start:end]))
        start = end
    return texts


def joined(batches: Iterable[FlatEncoding]) -> FlatEncoding:
    parts = list(batches) or [from_lists([])]
    if len(parts) == 1:
        return parts[0]
    return FlatEncoding(*map(np.concatenate, zip(*parts, strict=True)))


def replace_places(flat: FlatEncoding, indexes: Sequence[int], texts: Sequence[Alignment]) -> None:
    """Give the texts at the sorted `indexes` the offsets and word ids of `texts`, in place."""
    is_chosen = np.zeros(len(flat.lengths), bool)
    is_chosen[indexes] = True
    tokens = np.flatnonzero(np.repeat(is_chosen, flat.lengths))
    new = from_lists(texts)
    flat.offsets[tokens], flat.word_ids[tokens] = new.offsets, new.word_ids
