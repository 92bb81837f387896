"""The training text as ids, and batches in which each position has many next tokens."""

from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor

import kotok

WINDOW = 64
KOREAN_WINDOWS, ENGLISH_WINDOWS = 5, 1
TARGETS = 64
# A context that occurs less often says too little about what follows it.
MIN_CONTEXT_COUNT = 16
MAX_CONTEXT_TOKENS = 16


class Batch(NamedTuple):
    """Windows of ids, and for each position `TARGETS` tokens to predict. Korean comes first."""

    inputs: Tensor
    targets: Tensor


class Lines:
    """The ids of many lines in one tensor, with a line end before each line."""

    def __init__(self, tokenizer: kotok.Tokenizer, lines: Sequence[str], language: str) -> None:
        ids, lengths = tokenizer.encode_flat(["\n" + line for line in lines])
        self.ids = torch.from_numpy(ids.astype("int64"))
        starts = torch.from_numpy(lengths.cumsum() - lengths)
        self._starts = starts[starts + WINDOW < len(self.ids)]
        if not len(self._starts):
            raise kotok.KotokError(f"the {language} text has only {len(ids)} tokens; give more")

    def windows(self, count: int) -> Tensor:
        """Return the positions of random windows. Each window starts at a line end."""
        starts = self._starts[torch.randint(len(self._starts), (count,))]
        return starts[:, None] + torch.arange(WINDOW)


class Followers:
    """Finds the next tokens of all positions that have the same longest frequent context."""

    def __init__(self, ids: Tensor) -> None:
        self._contexts = _longest_frequent_contexts(ids[:-1])
        self._next_ids = ids[1:][self._contexts.argsort(stable=True)]
        self._counts = self._contexts.bincount()
        self._starts = self._counts.cumsum(0) - self._counts

    def sample(self, positions: Tensor, count: int) -> Tensor:
        contexts = self._contexts[positions].unsqueeze(-1)
        draws = torch.randint(2**62, (*positions.shape, count))
        return self._next_ids[self._starts[contexts] + draws % self._counts[contexts]]


def _longest_frequent_contexts(ids: Tensor) -> Tensor:
    """Give each position a number for the longest frequent run of tokens that ends there."""
    contexts = ids.clone()
    id_count = int(ids.max()) + 1
    growing = torch.arange(len(ids))
    for distance in range(1, MAX_CONTEXT_TOKENS):
        growing = growing[growing >= distance]
        longer = contexts[growing] * id_count + ids[growing - distance]
        _, numbers, counts = torch.unique(longer, return_inverse=True, return_counts=True)
        is_frequent = counts[numbers] >= MIN_CONTEXT_COUNT
        growing = growing[is_frequent]
        contexts[growing] = contexts.max() + 1 + numbers[is_frequent]
    return contexts


class TrainingText:
    """Korean to learn, and English so that the model does not forget it.

    A CPU has time to read only a tiny part of the corpus, but counting all of it is cheap. So a
    share of each Korean position's targets are tokens that follow the same context elsewhere.
    """

    def __init__(self, korean: Lines, english: Lines, ngram_share: float) -> None:
        self.korean, self.english = korean, english
        self._followers = Followers(korean.ids)
        self._follower_count = round(ngram_share * TARGETS)

    def batch(self) -> Batch:
        korean, english = self.korean.windows(KOREAN_WINDOWS), self.english.windows(ENGLISH_WINDOWS)
        inputs = torch.cat([self.korean.ids[korean], self.english.ids[english]])
        next_ids = torch.cat([self.korean.ids[korean + 1], self.english.ids[english + 1]])
        targets = next_ids.unsqueeze(-1).repeat(1, 1, TARGETS)
        followers = self._followers.sample(korean, self._follower_count)
        targets[:KOREAN_WINDOWS, :, : self._follower_count] = followers
        return Batch(inputs, targets)
