"""The work of a packing worker: texts to one flat array."""

from itertools import chain
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from kotok.packing.manifest import ID_TYPES, Settings
from kotok.tokenizer import Tokenizer


class Documents(NamedTuple):
    ids: NDArray[Any]
    """Of all of them, end to end."""
    lengths: NDArray[np.int64]


def flat_ids(tokenizer: Tokenizer, texts: list[str]) -> Documents:
    rows = tokenizer.encode_batch(texts, 1)
    lengths = np.fromiter(map(len, rows), np.int64, len(rows))
    return Documents(np.fromiter(chain.from_iterable(rows), np.uint32, lengths.sum()), lengths)


def encode_documents(tokenizer: Tokenizer, settings: Settings, texts: list[str]) -> Documents:
    ids, lengths = flat_ids(tokenizer, texts)
    if settings.bos_id is not None:
        ids, lengths = np.insert(ids, np.cumsum(lengths) - lengths, settings.bos_id), lengths + 1
    if settings.eos_id is not None:
        ids, lengths = np.insert(ids, np.cumsum(lengths), settings.eos_id), lengths + 1
    return Documents(ids.astype(ID_TYPES[settings.dtype]), lengths)
