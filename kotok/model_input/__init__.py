"""Turns texts into padded arrays, and converts between character spans and token labels."""
