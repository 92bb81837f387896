"""Cuts a text to a token budget, for `Tokenizer.chunk` and `Tokenizer.truncate`.

The parts that it makes are text chunks. They have nothing to do with the chunks of
`kotok/text/chunks.py`, which are what a pre-tokenizer gets.
"""
