"""Reads the texts and the annotated files that a comparison measures on."""
