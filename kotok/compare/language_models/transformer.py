"""A small transformer language model. Importing this module needs PyTorch."""

from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

from kotok.compare.language_models.recipe import FEED_FORWARD_TIMES, HEAD_WIDTH, Recipe

_ROTARY_BASE = 1000.0
_UNSEEN_COUNT = 0.5


class PlainEmbedding(nn.Module):
    """One row for each id, as input and as output. `MorphemeEmbedding` has the same methods."""

    def __init__(self, vocab_size: int, width: int) -> None:
        super().__init__()
        self.weight = nn.Parameter(0.02 * torch.randn(vocab_size, width))

    def forward(self, ids: Tensor) -> Tensor:
        return functional.embedding(ids, self.weight, sparse=True)

    def output_rows(self, ids: Tensor) -> Tensor:
        return self.forward(ids)


def _normalize(states: Tensor) -> Tensor:
    return functional.layer_norm(states, states.shape[-1:])


def _previous(states: Tensor, goes_on: Tensor) -> Tensor:
    """Return the state before each position, or zero at the start of a line or a window."""
    return functional.pad(states[:, :-1], (0, 0, 1, 0)) * goes_on


class _Layer(nn.Module):
    """Attention with rotary positions and normalized queries and keys, then a squared ReLU.

    The keys and the ReLU's input are mixed with those of the token before. A model this small would
    otherwise spend one of its layers on looking back by one token.
    """

    def __init__(self, width: int) -> None:
        super().__init__()
        self.query, self.key, self.value, self.mix = (
            nn.Linear(width, width, bias=False) for _ in range(4)
        )
        self.expand = nn.Linear(width, FEED_FORWARD_TIMES * width, bias=False)
        self.shrink = nn.Linear(FEED_FORWARD_TIMES * width, width, bias=False)
        shift_of_each_head = torch.linspace(0, 1, width // HEAD_WIDTH)
        self.key_shift = nn.Parameter(shift_of_each_head.repeat_interleave(HEAD_WIDTH))
        self.input_shift = nn.Parameter(torch.zeros(width))
        # Each layer starts by changing nothing.
        nn.init.zeros_(self.mix.weight)
        nn.init.zeros_(self.shrink.weight)

    def forward(self, states: Tensor, mask: Tensor, turns: Tensor, goes_on: Tensor) -> Tensor:
        inputs = _normalize(states)
        keys = self.key(inputs)
        keys = torch.lerp(keys, _previous(keys, goes_on), self.key_shift)
        queries, keys, values = (
            rows.unflatten(-1, (-1, HEAD_WIDTH))
            for rows in (self.query(inputs), keys, self.value(inputs))
        )
        queries, keys = (_rotate(_normalize(rows), turns) for rows in (queries, keys))
        attended = functional.scaled_dot_product_attention(
            queries.transpose(1, 2), keys.transpose(1, 2), values.transpose(1, 2), mask
        )
        states = states + self.mix(attended.transpose(1, 2).flatten(2))
        inputs = _normalize(states)
        inputs = torch.addcmul(inputs, _previous(inputs, goes_on), self.input_shift)
        hidden = self.expand(inputs).relu_()
        output: Tensor = states + self.shrink(hidden * hidden)
        return output


def _rotate(heads: Tensor, turns: Tensor) -> Tensor:
    pairs = torch.view_as_complex(torch.unflatten(heads, -1, (-1, 2)))
    return torch.view_as_real(pairs * turns).flatten(-2)


class Transformer(nn.Module):
    """Predicts each id from those before it in its line.

    The logit of an id is its output row times the state, plus the logarithm of how often the model
    has read that id. So the rows need not learn the frequencies.
    """

    counts: Tensor

    def __init__(self, embedding: nn.Module, line_end: int, recipe: Recipe) -> None:
        super().__init__()
        self.embedding: Any = embedding
        self.line_end = line_end
        self.line_end_row = nn.Parameter(0.02 * torch.randn(recipe.width))
        self.layers = nn.ModuleList(_Layer(recipe.width) for _ in range(recipe.layers))
        self.output_gain = nn.Parameter(torch.ones(recipe.width))
        self.register_buffer("counts", torch.full((line_end + 1,), _UNSEEN_COUNT))

    def forward(self, windows: Tensor) -> Tensor:
        """Return the state after each id."""
        positions = torch.arange(windows.shape[1], device=windows.device)
        steps = torch.arange(0, HEAD_WIDTH, 2, device=windows.device) / HEAD_WIDTH
        angles = torch.outer(positions, _ROTARY_BASE**-steps)[:, None]
        turns = torch.polar(torch.ones_like(angles), angles)

        starts_line = windows == self.line_end
        lines = starts_line.cumsum(1)
        visible = (lines[:, :, None] == lines[:, None, :]) & (positions[:, None] >= positions)
        mask = torch.where(visible, 0.0, -torch.inf)[:, None]
        goes_on = (~starts_line)[..., None].float()

        states = _normalize(self._rows(self.embedding, windows))
        for layer in self.layers:
            states = layer(states, mask, turns, goes_on)
        return _normalize(states) * self.output_gain

    def output_rows(self, ids: Tensor) -> Tensor:
        return self._rows(self.embedding.output_rows, ids)

    def _rows(self, rows_of: Callable[[Tensor], Tensor], ids: Tensor) -> Tensor:
        rows = rows_of(ids.clamp(max=self.line_end - 1))
        return torch.where((ids == self.line_end)[..., None], self.line_end_row, rows)
