"""Texts to padded arrays, and character spans to token labels and back."""
