"""Helpers that know nothing about tokenizers: argument checks, files, progress, workers."""
