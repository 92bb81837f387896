"""Measures of a tokenizer, for the benchmarks. Not part of the public API."""
