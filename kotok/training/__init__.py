"""Makes a tokenizer from a corpus: counting, learning, and extending one that exists."""

from kotok.training.from_strategy import count, train

__all__ = ["count", "train"]
