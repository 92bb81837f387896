"""Fast, lossless, morpheme-aware tokenizers for Korean.

>>> import kotok
>>> tok = kotok.load("mecab+bpe-32k")
>>> tok.tokenize("학교에서도 만났다")
['▁학교', '에서', '도', '▁만났', '다']
"""

import importlib
from typing import TYPE_CHECKING

from kotok import hangul, learners, models, normalizers, pre_tokenizers
from kotok.alignment import Encoding
from kotok.analyzers import analyzer
from kotok.corpus import Corpus
from kotok.errors import KotokError, KotokWarning
from kotok.extension import extend
from kotok.llm.embeddings import resize_embeddings
from kotok.loading import load
from kotok.pipeline import Pipeline
from kotok.registry import register
from kotok.tokenizer import Tokenizer
from kotok.training import count, train

# These need NumPy, which `import kotok` does not load.
_LATE = {
    "ModelInput": "kotok.model_input.batch",
    "Shards": "kotok.packing.shards",
    "pack": "kotok.packing.pack",
}

if TYPE_CHECKING:
    from kotok.model_input.batch import ModelInput
    from kotok.packing.pack import pack
    from kotok.packing.shards import Shards
else:

    def __getattr__(name):
        if name not in _LATE:
            raise AttributeError(f"module 'kotok' has no attribute {name!r}")
        return getattr(importlib.import_module(_LATE[name]), name)

    def __dir__():
        return [*globals(), *_LATE]


__version__ = "0.1.0"

__all__ = [
    "Corpus",
    "Encoding",
    "KotokError",
    "KotokWarning",
    "ModelInput",
    "Pipeline",
    "Shards",
    "Tokenizer",
    "analyzer",
    "count",
    "extend",
    "hangul",
    "learners",
    "load",
    "models",
    "normalizers",
    "pack",
    "pre_tokenizers",
    "register",
    "resize_embeddings",
    "train",
]
