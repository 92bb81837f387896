"""Counts how often each unit of a corpus occurs, within a memory cap."""
