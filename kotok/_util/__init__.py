"""Plumbing that knows nothing about tokenizers: argument checks, files, progress, workers."""
