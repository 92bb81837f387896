"""Adds tokens and merges to a Hugging Face BPE.

Each new merge makes a token that only Hangul can match. So the merge never applies to other text,
and other text keeps its ids.
"""

import copy
from itertools import pairwise
from typing import Any

from kotok.training.llm.spelling import Spelling

Pair = tuple[str, str]


class Merges:
    """The vocabulary and the merges of a base, with those that were added so far."""

    def __init__(self, document: dict[str, Any], spelling: Spelling) -> None:
        self.spelling = spelling
        added = {token["content"]: token["id"] for token in document["added_tokens"]}
        self.added_tokens = frozenset(added)
        # If the model lacks an added token, tokenizers ignores its id in the file, and numbers it
        # after the model's tokens. So put the added tokens in the model, where they keep their ids.
        self.vocab: dict[str, int] = {**document["model"]["vocab"], **added}
        self._first_new_id = max(self.vocab.values()) + 1
        self.new_tokens: list[str] = []
        self.pairs = pairs_of(document)
        self._ranks = {pair: rank for rank, pair in enumerate(self.pairs)}

    def copy(self) -> "Merges":
        clone = copy.copy(self)
        clone.vocab, clone._ranks = dict(self.vocab), dict(self._ranks)  # noqa: SLF001
        clone.new_tokens, clone.pairs = list(self.new_tokens), list(self.pairs)
        return clone

    def _segment(self, text: str, planned: tuple[Pair, ...]) -> list[str]:
        """Apply the merges as tokenizers does, with the `planned` merges ranked after them."""
        ranks = self._ranks
        planned_ranks = {pair: rank for rank, pair in enumerate(planned, len(self.pairs))}
        parts = list(text)
        while candidates := [
            (ranks[pair] if pair in ranks else planned_ranks[pair], position)
            for position, pair in enumerate(pairwise(parts))
            if pair in ranks or pair in planned_ranks
        ]:
            _, position = min(candidates)
            parts[position : position + 2] = [parts[position] + parts[position + 1]]
        return parts

    def plan(self, text: str) -> tuple[Pair, ...] | None:
        """Return the merges that would make `text` one token, or None if they are not allowed."""
        planned: tuple[Pair, ...] = ()
        while len(parts := self._segment(text, planned)) > 1:
            pairs = list(pairwise(parts))
            # Complete each character first, so that no merge joins half of it to its neighbour.
            inner = [pair for pair in pairs if self.spelling.starts_mid_character(pair[1])]
            pair = next(filter(self._may_merge, inner or pairs), None)
            if pair is None:
                return None
            planned += (pair,)
        return planned

    def add_merges_for(self, text: str, limit: float) -> None:
        """Add the merges that make `text` one token, but stop when there are `limit` new tokens.

        Each merge gets the last rank and joins parts that the earlier merges leave, so it applies.
        """
        if (planned := self.plan(text)) is None:
            return
        for letter in text:
            if letter not in self.vocab and not self._add_token(letter, limit):
                return
        for pair in planned:
            # A new merge whose result is an old token takes no id.
            if (token := "".join(pair)) not in self.vocab and not self._add_token(token, limit):
                return
            self._ranks[pair] = len(self.pairs)
            self.pairs.append(pair)

    def _may_merge(self, pair: Pair) -> bool:
        token = "".join(pair)
        return self.spelling.needs_hangul(token) and token not in self.added_tokens

    def _add_token(self, token: str, limit: float) -> bool:
        if len(self.new_tokens) >= limit or not self.spelling.needs_hangul(token):
            return False
        self.vocab[token] = self._first_new_id + len(self.new_tokens)
        self.new_tokens.append(token)
        return True


def pairs_of(document: dict[str, Any]) -> list[Pair]:
    """Older files store a merge as one string, with a space between its parts."""
    merges = document["model"]["merges"]
    split = (merge.split(" ") if isinstance(merge, str) else merge for merge in merges)
    return [(left, right) for left, right in split]


def with_merges(
    document: dict[str, Any], vocab: dict[str, int], pairs: list[Pair]
) -> dict[str, Any]:
    """Return a copy of a tokenizer.json with these merges, stored in the form that it uses."""
    as_strings = any(isinstance(merge, str) for merge in document["model"]["merges"][:1])
    model = {
        **document["model"],
        "vocab": dict(sorted(vocab.items(), key=lambda item: item[1])),
        "merges": [" ".join(pair) for pair in pairs] if as_strings else pairs,
    }
    return {**document, "model": model}
