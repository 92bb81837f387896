"""Decoding ids as they arrive, with no half of a syllable shown."""
