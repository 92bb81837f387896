"""One module for each format of `Tokenizer.export`. `export/target.py` is the interface."""

import importlib

from kotok.export.target import Target

# Each format has a module of its name in this package. The first format is the default.
TARGETS = ("transformers", "sentencepiece", "merges", "tiktoken", "gguf")


def target_for(format: str) -> Target:
    target: Target = importlib.import_module(f"kotok.export.targets.{format}").TARGET
    return target
