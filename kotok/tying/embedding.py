"""`kotok.MorphemeEmbedding`: an embedding whose rows are sums of rows that tokens share."""

import reprlib
from collections.abc import Sequence
from typing import TYPE_CHECKING

from kotok._util.arguments import check_whole_number
from kotok._util.extras import require
from kotok.errors import KotokError
from kotok.tokenizer import Tokenizer
from kotok.tying.shares import OWN_WEIGHT, shares_of

if TYPE_CHECKING:
    from torch import Tensor, nn
    from torch.nn import Module
else:
    # `from kotok import *` must work without PyTorch. The constructor then says how to install it.
    try:
        Module = require("torch", "MorphemeEmbedding").nn.Module
    except KotokError:
        Module = object

_START_DEVIATION = 0.02  # as in the configs of GPT-2, Llama and BERT


class MorphemeEmbedding(Module):
    """A PyTorch embedding in which tokens share rows with their morphemes.

    A token's row is a weighted sum of a row of its own and the rows of its morphemes. So a rare
    token such as `을▁수▁있다.` learns from every token that has one of its morphemes. Call the
    module with ids, as you call `nn.Embedding`. All rows start at random.

    Args:
        tokenizer: Any tokenizer from `kotok.load` or `kotok.train`.
        width: The length of a row, which is the model's hidden size.
        parts: What to tie by, in place of `tokenizer.morpheme_parts()`. For each id, give a
            sequence of whole numbers in the order of the text. Equal numbers share a row.

    Raises:
        KotokError: If an argument is not valid, or if PyTorch is not installed.

    Example:
        >>> import torch
        >>> tok = kotok.load("mecab+bpe-8k")
        >>> embedding = kotok.MorphemeEmbedding(tok, 16)
        >>> embedding(torch.tensor([tok.encode("학교에서")])).shape
        torch.Size([1, 2, 16])
    """

    _part_ids: "Tensor"
    _input_weights: "Tensor"
    _output_weights: "Tensor"

    def __init__(
        self, tokenizer: Tokenizer, width: int, *, parts: Sequence[Sequence[int]] | None = None
    ) -> None:
        require("torch", "MorphemeEmbedding")
        import torch

        if not isinstance(tokenizer, Tokenizer):
            raise KotokError(
                f"tokenizer is {reprlib.repr(tokenizer)}; give one from kotok.load, which also "
                "reads the folder of a transformers tokenizer"
            )
        width = check_whole_number("width", width, 1, 1 << 20)
        if parts is None:
            parts = tokenizer.morpheme_parts()
        shares = shares_of(parts, tokenizer.vocab_size)

        super().__init__()
        self.own_rows = torch.nn.Parameter(_random_rows(tokenizer.vocab_size, width))
        self.part_rows = torch.nn.Parameter(_random_rows(shares.part_count, width))
        self.register_buffer("_part_ids", torch.tensor(shares.part_ids))
        self.register_buffer("_input_weights", torch.tensor(shares.input_weights))
        self.register_buffer("_output_weights", torch.tensor(shares.output_weights))

    def forward(self, ids: "Tensor") -> "Tensor":
        return self._rows(ids, self._input_weights)

    def output_rows(self, ids: "Tensor | None" = None) -> "Tensor":
        """Return the rows of the output head, for a model that is not from transformers.

        Args:
            ids: The ids whose rows you need, as for a sampled softmax. None means all ids.

        Returns:
            One row for each id. The logits are the hidden states times these rows.

        Example:
            >>> import torch
            >>> embedding = kotok.MorphemeEmbedding(kotok.load("mecab+bpe-8k"), 16)
            >>> (torch.randn(3, 16) @ embedding.output_rows().T).shape
            torch.Size([3, 8000])
        """
        return self._rows(ids, self._output_weights)

    def fold(self) -> "nn.Embedding":
        """Return a plain `nn.Embedding` with a copy of the input rows.

        Example:
            >>> import torch
            >>> kotok.MorphemeEmbedding(kotok.load("mecab+bpe-8k"), 16).fold()
            Embedding(8000, 16)
        """
        import torch

        with torch.no_grad():
            rows = self._rows(None, self._input_weights)
        plain = torch.nn.Embedding(*rows.shape, _weight=rows)
        return plain.requires_grad_(self.own_rows.requires_grad)

    def _rows(self, ids: "Tensor | None", weights: "Tensor") -> "Tensor":
        from torch.nn import functional

        own_rows, part_ids = self.own_rows, self._part_ids
        if ids is not None:
            own_rows = functional.embedding(ids, own_rows)
            part_ids, weights = part_ids[ids], weights[ids]
        shared = functional.embedding_bag(
            part_ids.flatten(end_dim=-2),
            self.part_rows,
            mode="sum",
            per_sample_weights=weights.flatten(end_dim=-2),
        )
        return shared.view_as(own_rows).add(own_rows, alpha=OWN_WEIGHT)


def _random_rows(count: int, width: int) -> "Tensor":
    import torch

    return torch.empty(count, width).normal_(std=_START_DEVIATION)
