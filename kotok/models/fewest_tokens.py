"""The model that `bpe` learns when pieces may span eojeols."""

from collections.abc import Sequence

from kotok.models.unigram import Unigram, log_shares

# What each token costs, beyond how rare its piece is. A higher cost made no text shorter.
_TOKEN_COST = 16


class FewestTokens(Unigram):
    """A `Unigram` whose scores make it use the fewest pieces, and in a tie the more frequent ones.

    `BpeLearner` returns it after `mecab-nouns` or `sentence`. Use `from_uses` to make one.

    Args:
        pieces: The pieces, in the order of their ids. See `Model`.
        scores: One score for each piece.

    Example:
        >>> model = kotok.models.FewestTokens.from_uses(["할", " 수", "할 수"], [90, 90, 1])
        >>> model.segment("할 수")
        ['할 수']
    """

    name = "fewest"

    @property
    def word(self) -> str:
        """The name of this model in a strategy: `bpe`, after the learner that makes it.

        Example:
            >>> kotok.models.FewestTokens(["가"], [-1]).word
            'bpe'
        """
        return "bpe"

    @classmethod
    def from_uses(cls, pieces: Sequence[str], uses: Sequence[int]) -> "FewestTokens":
        """Make a model from how often each piece is used.

        Args:
            pieces: The pieces, in the order of their ids.
            uses: How many times the training corpus uses each piece.

        Returns:
            A model in which each score is the log of the piece's share of the uses, minus 16.

        Example:
            >>> kotok.models.FewestTokens.from_uses(["가", "나"], [6, 1]).scores
            (-16.2890625, -18.078125)
        """
        return cls(pieces, [score - _TOKEN_COST for score in log_shares(uses)])
