from collections.abc import Sequence

from kotok.models.unigram import Unigram, log_shares

# What each token costs on top of its rarity. More makes no text shorter.
_TOKEN_COST = 16


class FewestTokens(Unigram):
    """BPE's pieces across spaces: it takes the fewest, and among equals the more frequent ones."""

    name = "fewest"

    @property
    def word(self) -> str:
        return "bpe"

    @classmethod
    def from_uses(cls, pieces: Sequence[str], uses: Sequence[int]) -> "FewestTokens":
        return cls(pieces, [score - _TOKEN_COST for score in log_shares(uses)])
