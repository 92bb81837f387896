"""Stages by name: the registry, and strategy names such as `mecab+bpe-16k`."""
