"""Reads users' text: paths -> bytes -> characters -> lines."""

from kotok.corpus.sources import Corpus, read_corpus

__all__ = ["Corpus", "read_corpus"]
