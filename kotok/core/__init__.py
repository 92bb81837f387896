"""Runs the stages: from text to ids and back, offsets, and the tokenizer file."""
