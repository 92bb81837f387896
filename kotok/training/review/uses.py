"""Counts how a corpus uses each id."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import chain

from kotok.core.alignment import Encoding
from kotok.text.display import excerpt
from kotok.text.jamo import join_syllables
from kotok.tokenizer import Tokenizer
from kotok.training.review.secrets import Secret, secrets_in_text


class Uses:
    """How often each id occurs, one example of it, and how often it lies inside a secret.

    A pre-tokenizer cuts hong@example.com into harmless words. Only the corpus can show that one of
    them was learned from the address.
    """

    def __init__(self, tokenizer: Tokenizer, ids: Iterable[int]) -> None:
        """Only `ids` get an example."""
        self.counts: Counter[int] = Counter()
        self.examples: dict[int, str] = {}
        self.in_secrets: defaultdict[int, Counter[str]] = defaultdict(Counter)
        """For an id, how often it lay inside each kind of secret."""
        self._tokenizer = tokenizer
        self._ids = frozenset(ids)
        self._without_example = set(self._ids)

    def add(self, texts: list[str]) -> None:
        rows = self._tokenizer.encode_batch(texts)
        self.counts.update(chain.from_iterable(rows))
        for text, ids in zip(texts, rows, strict=True):
            if self._ids.isdisjoint(ids):
                continue
            secrets = list(secrets_in_text(text))
            if secrets or not self._without_example.isdisjoint(ids):
                encoding = self._tokenizer.align(text)
                self._add_examples(text, encoding)
                self._count_in_secrets(encoding, secrets)

    def _add_examples(self, text: str, encoding: Encoding) -> None:
        # macOS writes Hangul as jamo. Compose it first, so that an excerpt cuts no syllable.
        composed, sources = join_syllables(text)

        def place(position: int) -> int:
            return position if sources is None else bisect_left(sources, position)

        for token_id, (start, end) in zip(encoding.ids, encoding.offsets, strict=True):
            if token_id in self._without_example:
                self._without_example.remove(token_id)
                self.examples[token_id] = excerpt(composed, place(start), place(end))

    def _count_in_secrets(self, encoding: Encoding, secrets: list[Secret]) -> None:
        kinds = {
            position: kind
            for kind, start, end in reversed(secrets)
            for position in range(start, end)
        }
        for token_id, (start, end) in zip(encoding.ids, encoding.offsets, strict=True):
            # A token may start with a space, or end with a mark, that is not a part of the secret.
            if kind := kinds.get((start + end) // 2):
                self.in_secrets[token_id][kind] += 1
