"""Fast, lossless, morpheme-aware tokenizers for Korean.

Start with `load` to open a tokenizer, or with `train` to make your own. Both return a `Tokenizer`.

>>> import kotok
>>> tok = kotok.load("mecab+bpe-32k")
>>> tok.tokenize("학교에서도 만났다")
['▁학교', '에서', '도', '▁만났', '다']
"""

import importlib
from typing import TYPE_CHECKING

from kotok import _old_paths, hangul, models, normalizers, pre_tokenizers
from kotok._util.version import __version__ as __version__
from kotok.analyzers import analyzer
from kotok.core.alignment import Encoding
from kotok.errors import KotokError, KotokWarning
from kotok.loading import load
from kotok.tokenizer import Tokenizer

# Encoding does not need these names, so each is imported on first use. Some of them import NumPy.
_LAZY_MODULES = {
    "Corpus": "kotok.corpus",
    "ModelInput": "kotok.model_input.batch",
    "MorphemeEmbedding": "kotok.tying.embedding",
    "Pipeline": "kotok.training.pipeline",
    "Shards": "kotok.packing.shards",
    "count": "kotok.training",
    "extend": "kotok.training.extension",
    "learners": "kotok.learners",
    "pack": "kotok.packing.pack",
    "propose_terms": "kotok.training.terms.proposal",
    "register": "kotok.strategies.registry",
    "resize_embeddings": "kotok.training.llm.embeddings",
    "train": "kotok.training",
}

if TYPE_CHECKING:
    from kotok import learners
    from kotok.corpus import Corpus
    from kotok.model_input.batch import ModelInput
    from kotok.packing.pack import pack
    from kotok.packing.shards import Shards
    from kotok.strategies.registry import register
    from kotok.training import count, train
    from kotok.training.extension import extend
    from kotok.training.llm.embeddings import resize_embeddings
    from kotok.training.pipeline import Pipeline
    from kotok.training.terms.proposal import propose_terms
    from kotok.tying.embedding import MorphemeEmbedding as MorphemeEmbedding
else:

    def __getattr__(name):
        if name not in _LAZY_MODULES:
            raise AttributeError(f"module 'kotok' has no attribute {name!r}")
        module = importlib.import_module(_LAZY_MODULES[name])
        return module if module.__name__ == f"kotok.{name}" else getattr(module, name)

    def __dir__():
        return list(globals().keys() | _LAZY_MODULES.keys())


_old_paths.install()

# MorphemeEmbedding is public too. It is left out, or `from kotok import *` would import PyTorch.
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
    "propose_terms",
    "register",
    "resize_embeddings",
    "train",
]
