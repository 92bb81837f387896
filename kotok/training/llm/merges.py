"""The vocabulary and the merges of a Hugging Face BPE, while they grow.

Each new merge makes a token that needs Hangul. So it never applies to other text, which keeps its
ids.
"""

import copy
from itertools import pairwise
from typing import Any

from kotok.training.llm.spelling import Spelling

Pair = tuple[str, str]


class Merges:
    def __init__(self, document: dict[str, Any], spelling: Spelling) -> None:
        self.spelling = spelling
        added = {token["content"]: token["id"] for token in document["added_tokens"]}
        self.added_tokens = frozenset(added)
        # The library numbers an added token that the model lacks from the model's size on, whatever
        # the file says. Inside the model, it keeps its id.
        self.vocab: dict[str, int] = {**document["model"]["vocab"], **added}
        self._first_new_id = max(self.vocab.values()) + 1
        self.new_tokens: list[str] = []
        self.pairs = pairs_of(document)
        self._ranks = {pair: rank for rank, pair in enumerate(self.pairs)}

    def copy(self) -> "Merges":
        twin = copy.copy(self)
        twin.vocab, twin._ranks = dict(self.vocab), dict(self._ranks)  # noqa: SLF001
        twin.new_tokens, twin.pairs = list(self.new_tokens), list(self.pairs)
        return twin

    def segment(self, text: str, planned: tuple[Pair, ...] = ()) -> list[str]:
        """Apply the merges as the library does, and `planned` as if they came next."""
        ranks = self._ranks
        later = {pair: len(self.pairs) + rank for rank, pair in enumerate(planned)}
        parts = list(text)
        while found := [
            (ranks[pair] if pair in ranks else later[pair], at)
            for at, pair in enumerate(pairwise(parts))
            if pair in ranks or pair in later
        ]:
            _, at = min(found)
            parts[at : at + 2] = [parts[at] + parts[at + 1]]
        return parts

    def plan(self, text: str) -> tuple[Pair, ...] | None:
        """Return the merges that would make `text` one token, or None if none may."""
        planned: tuple[Pair, ...] = ()
        while len(parts := self.segment(text, planned)) > 1:
            pairs = list(pairwise(parts))
            # Characters come first, so that no merge glues a part of one to its neighbour.
            inner = [pair for pair in pairs if self.spelling.starts_mid_character(pair[1])]
            pair = next(filter(self._may_merge, inner or pairs), None)
            if pair is None:
                return None
            planned += (pair,)
        return planned

    def make_whole(self, text: str, limit: float) -> None:
        """Work toward `text` as one token, until `limit` tokens are new.

        Each merge is the last in rank and joins what the earlier ones leave, so it does apply.
        """
        if (planned := self.plan(text)) is None:
            return
        for letter in text:
            if letter not in self.vocab and not self._add(letter, limit):
                return
        for pair in planned:
            # A merge that leads to an old token by a new way takes no id.
            if (token := "".join(pair)) not in self.vocab and not self._add(token, limit):
                return
            self._ranks[pair] = len(self.pairs)
            self.pairs.append(pair)

    def _may_merge(self, pair: Pair) -> bool:
        token = "".join(pair)
        return self.spelling.needs_hangul(token) and token not in self.added_tokens

    def _add(self, token: str, limit: float) -> bool:
        if len(self.new_tokens) >= limit or not self.spelling.needs_hangul(token):
            return False
        self.vocab[token] = self._first_new_id + len(self.new_tokens)
        self.new_tokens.append(token)
        return True


def pairs_of(document: dict[str, Any]) -> list[Pair]:
    """Older files spell a merge as one string, with a space between its parts."""
    merges = document["model"]["merges"]
    split = (merge.split(" ") if isinstance(merge, str) else merge for merge in merges)
    return [(left, right) for left, right in split]


def with_merges(
    document: dict[str, Any], vocab: dict[str, int], pairs: list[Pair]
) -> dict[str, Any]:
    """Return a tokenizer.json that differs in nothing else, not even in how it spells merges."""
    as_strings = any(isinstance(merge, str) for merge in document["model"]["merges"][:1])
    model = {
        **document["model"],
        "vocab": dict(sorted(vocab.items(), key=lambda item: item[1])),
        "merges": [" ".join(pair) for pair in pairs] if as_strings else pairs,
    }
    return {**document, "model": model}
