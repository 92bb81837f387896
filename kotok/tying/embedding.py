"""`kotok.MorphemeEmbedding`: an embedding whose rows are sums of rows that tokens share."""

import reprlib
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from kotok._util.arguments import check_whole_number
from kotok._util.extras import require
from kotok.errors import KotokError
from kotok.tokenizer import Tokenizer
from kotok.tying.morphemes import korean_texts, morpheme_parts
from kotok.tying.shares import OWN_WEIGHT, checked_parts, shares_of

if TYPE_CHECKING:
    from torch import Tensor, nn
    from torch.nn import Module
else:
    # `help(kotok)` must work without PyTorch. The constructor then says how to install it.
    try:
        Module = require("torch", "MorphemeEmbedding").nn.Module
    except KotokError:
        Module = object

_START_DEVIATION = 0.02  # as in the configs of GPT-2, Llama and BERT


class MorphemeEmbedding(Module):
    """A PyTorch embedding in which tokens share rows with their morphemes.

    A token's row is a weighted sum of a row of its own, the rows of its morphemes, and those of its
    first and last syllables. So a rare token such as `을▁수▁있다.` learns from every token that has
    one of its morphemes. Call the module with ids, as you call `nn.Embedding`.

    Args:
        tokenizer: Any tokenizer from `kotok.load` or `kotok.train`.
        width: The length of a row, which is the model's hidden size.
        parts: What to tie by, in place of the morphemes and the syllables. For each id, give a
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

    # These are the lists of `Shares`.
    _starts: "Tensor"
    _shared_row_ids: "Tensor"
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
        vocab_size = tokenizer.vocab_size
        if parts is None:
            shares = shares_of(morpheme_parts(tokenizer), korean_texts(tokenizer))
        else:
            shares = shares_of(checked_parts(parts, vocab_size), [""] * vocab_size)

        super().__init__()
        shared_count = max(shares.rows, default=0) + 1
        self.own_rows = torch.nn.Parameter(_random_rows(vocab_size, width))
        self.shared_rows = torch.nn.Parameter(_random_rows(shared_count, width))
        self.register_buffer("_starts", torch.tensor(shares.starts))
        self.register_buffer("_shared_row_ids", torch.tensor(shares.rows, dtype=torch.int64))
        self.register_buffer("_input_weights", torch.tensor(shares.input_weights))
        self.register_buffer("_output_weights", torch.tensor(shares.output_weights))
        self._is_attached = False
        self._padding_id: int | None = None

    def forward(self, ids: "Tensor") -> "Tensor":
        return self._rows(ids, self._input_weights)

    def attach(self, model: Any) -> None:
        """Become the input embedding and the output head of a new transformers model.

        The model's present rows are dropped, so this is for training from scratch. Call it before
        you make the optimizer or the `Trainer`. The head weighs a token's morphemes differently
        from the input, so this sets `tie_word_embeddings` to False in the model's config.

        Args:
            model: A decoder or an encoder, such as GPT-2, Llama or BERT. It may have more rows
                than the tokenizer has ids.

        Raises:
            KotokError: If the model has another width or too few rows, or if its embedding or its
                head is not a plain one. The model is then unchanged.

        Example:
            >>> from transformers import AutoModelForCausalLM, GPT2Config
            >>> config = GPT2Config(vocab_size=8064, n_embd=16, n_layer=1, n_head=1)
            >>> model = AutoModelForCausalLM.from_config(config)
            >>> kotok.MorphemeEmbedding(kotok.load("mecab+bpe-8k"), 16).attach(model)
            >>> model.get_input_embeddings()
            MorphemeEmbedding(8064, 16)
        """
        from kotok.tying import transformers_model

        if self._is_attached:
            raise KotokError("this embedding is in a model already; make one for each model")
        plain = transformers_model.checked_embedding(model, *self.own_rows.shape)
        self._pad_to(plain.num_embeddings)
        self.to(plain.weight.device, plain.weight.dtype)
        self._is_attached, self._padding_id = True, plain.padding_idx
        transformers_model.attach(model, self)

    def fold_into(self, model: Any) -> None:
        """Turn the model that `attach` got into an ordinary one, with the same logits.

        After `model.save_pretrained`, any program can load it without kotok.

        Args:
            model: The model. It gets a plain `nn.Embedding` and a plain `nn.Linear` head.

        Raises:
            KotokError: If this is not the model's input embedding.

        Example:
            >>> from transformers import AutoModelForCausalLM, GPT2Config
            >>> config = GPT2Config(vocab_size=8000, n_embd=16, n_layer=1, n_head=1)
            >>> model = AutoModelForCausalLM.from_config(config)
            >>> embedding = kotok.MorphemeEmbedding(kotok.load("mecab+bpe-8k"), 16)
            >>> embedding.attach(model)
            >>> embedding.fold_into(model)
            >>> model.get_input_embeddings(), model.get_output_embeddings()
            (Embedding(8000, 16), Linear(in_features=16, out_features=8000, bias=False))
        """
        from kotok.tying import transformers_model

        transformers_model.fold(model, self)
        self._is_attached = False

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
        """Add up the rows once. For a whole transformers model, use `fold_into`.

        Returns:
            A plain `nn.Embedding` with a copy of the input rows.

        Example:
            >>> import torch
            >>> kotok.MorphemeEmbedding(kotok.load("mecab+bpe-8k"), 16).fold()
            Embedding(8000, 16)
        """
        import torch

        with torch.no_grad():
            rows = self._rows(None, self._input_weights)
        return torch.nn.Embedding(len(rows), rows.shape[1], self._padding_id, _weight=rows)

    def extra_repr(self) -> str:
        return ", ".join(map(str, self.own_rows.shape))

    def _rows(self, ids: "Tensor | None", weights: "Tensor") -> "Tensor":
        from torch.nn import functional

        own_rows: Tensor = self.own_rows
        starts, row_ids = self._starts[:-1], self._shared_row_ids
        if ids is not None:
            own_rows = functional.embedding(ids.flatten(), own_rows)
            starts, chosen = self._shares_of(ids.flatten())
            row_ids, weights = row_ids[chosen], weights[chosen]
        sums = functional.embedding_bag(
            row_ids, self.shared_rows, starts, mode="sum", per_sample_weights=weights
        )
        sums.add_(own_rows, alpha=OWN_WEIGHT)  # in place, since the whole matrix is large
        return sums if ids is None else sums.view(*ids.shape, sums.shape[1])

    def _shares_of(self, ids: "Tensor") -> "tuple[Tensor, Tensor]":
        """List the shares of these ids. Return where each id starts in that list, and the list."""
        import torch

        old_starts = self._starts[ids]
        counts = self._starts[ids + 1] - old_starts
        new_starts = counts.cumsum(0) - counts
        shifts = (old_starts - new_starts).repeat_interleave(counts)
        return new_starts, shifts + torch.arange(len(shifts), device=shifts.device)

    def _pad_to(self, row_count: int) -> None:
        """Add rows that share nothing, for the ids that only pad a model's vocabulary."""
        import torch

        own_rows = self.own_rows.detach()
        added = row_count - len(own_rows)
        if added:
            new_rows = _random_rows(added, own_rows.shape[1]).to(own_rows)
            self.own_rows = torch.nn.Parameter(torch.cat([own_rows, new_rows]))
            self._starts = torch.cat([self._starts, self._starts[-1:].expand(added)])

    def _save_to_state_dict(self, destination: Any, prefix: str, keep_vars: bool) -> None:
        super()._save_to_state_dict(destination, prefix, keep_vars)
        # Without the folded rows, from_pretrained would open a checkpoint with random ones.
        if self._is_attached:
            destination[f"{prefix}weight"] = self.fold().weight.detach()

    def _load_from_state_dict(self, state_dict: dict[str, Any], prefix: str, *rest: Any) -> None:
        if f"{prefix}own_rows" in state_dict:
            state_dict.pop(f"{prefix}weight", None)
        super()._load_from_state_dict(state_dict, prefix, *rest)


def _random_rows(count: int, width: int) -> "Tensor":
    import torch

    return torch.empty(count, width).normal_(std=_START_DEVIATION)
