"""The work of a packing worker: texts to one flat array."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from kotok.packing.manifest import ID_TYPES, Settings
from kotok.tokenizer import Tokenizer, codec_of


class Documents(NamedTuple):
    ids: NDArray[Any]
    """Of all of them, end to end."""
    lengths: NDArray[np.int64]


def encode_documents(tokenizer: Tokenizer, settings: Settings, texts: list[str]) -> Documents:
    ids, lengths = codec_of(tokenizer).encode_flat(texts, 1, settings.bos_id, settings.eos_id)
    narrow = np.frombuffer(ids, np.uint32).astype(ID_TYPES[settings.dtype], copy=False)
    return Documents(narrow, np.frombuffer(lengths, np.int64))
