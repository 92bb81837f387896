"""Finds where nouns may join. `find_joints` in cpp/pre_tokenizer.cpp is the twin."""

from collections.abc import Sequence
from itertools import pairwise

from kotok.analyzers.morpheme import Slice
from kotok.pre_tokenizers.morphemes import Kiwi, Mecab, MecabStock

JOINS_COMPOUNDS = (Mecab, MecabStock, Kiwi)
"""The pre-tokenizers that cut between morphemes with Sejong tags."""

# Nouns, prefixes and noun suffixes. Latin words, Hanja and numbers are nouns too: X선, 제1항.
_NOUN_TAGS = frozenset(("NNG", "NNP", "NNB", "NNBC", "NR", "NP", "SL", "SH", "SN", "XPN", "XSN"))


def noun_joints(chunk: str, slices: Sequence[Slice]) -> list[int]:
    """Return the cuts of a chunk that have a noun right before them and right after them."""
    nouns = [one for one in slices if all(part.tag in _NOUN_TAGS for part in one.morphemes)]
    joints = [after.start for before, after in pairwise(nouns) if before.end == after.start]
    # A few words of MeCab-ko's dictionary end in a space.
    return [joint for joint in joints if " " not in chunk[joint - 1 : joint + 1]]
