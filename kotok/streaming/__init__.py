"""Decodes ids as they arrive, and never shows half of a syllable."""
