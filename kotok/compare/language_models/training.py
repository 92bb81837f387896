"""Trains one transformer, step by step. Importing this module needs PyTorch."""

import copy
from collections.abc import Callable
from typing import Any

import torch
from torch import nn

from kotok.compare.language_models import softmax
from kotok.compare.language_models.muon import Muon
from kotok.compare.language_models.recipe import Recipe
from kotok.compare.language_models.streams import Bits, Stream
from kotok.compare.language_models.transformer import PlainEmbedding, Transformer

MakeEmbedding = Callable[[int], nn.Module]
"""Gets the width, and returns a module with the methods of `PlainEmbedding`."""

_AVERAGE_EVERY = 4


def device_name() -> str:
    return "cuda" if torch.cuda.is_available() else "cpu"


class Training:
    """A model that reads a stream in order, and starts again at its end.

    Nothing depends on how long the training will go on. The learning rates need no cool-down at the
    end, since it is an average of the latest weights that is scored. So the score after any step is
    that of a finished training of this length.
    """

    def __init__(
        self, stream: Stream, recipe: Recipe, seed: int, make_embedding: MakeEmbedding | None = None
    ) -> None:
        self.steps = 0
        self._recipe = recipe
        self._ids = torch.from_numpy(stream.ids[:-1]).to(device_name())
        self._generator = torch.Generator().manual_seed(seed)
        torch.manual_seed(seed)
        if make_embedding:
            embedding = make_embedding(recipe.width)
        else:
            embedding = PlainEmbedding(stream.line_end, recipe.width)
        self._model = Transformer(embedding, stream.line_end, recipe).to(device_name())
        self._average = copy.deepcopy(self._model)

        # Sparse gradients are added to these, so that a step makes no new table of all ids.
        for weight in self._model.parameters():
            weight.grad = torch.zeros_like(weight)
        matrices = [weight for weight in self._model.layers.parameters() if weight.ndim == 2]
        others = [weight for weight in self._model.parameters() if weight not in set(matrices)]
        self._optimizers = [
            Muon(matrices, recipe.layer_rate),
            torch.optim.Adam(others, recipe.embedding_rate, eps=recipe.adam_epsilon, fused=True),
        ]

    def step(self) -> None:
        recipe, model = self._recipe, self._model
        start = self.steps * recipe.tokens_per_step
        positions = torch.arange(start, start + recipe.tokens_per_step + 1) % len(self._ids)
        ids = self._ids[positions]
        windows = ids.unfold(0, recipe.context + 1, recipe.context)
        sample, chances = softmax.sample_ids(model.counts, recipe.samples, self._generator)
        model.zero_grad(set_to_none=False)
        softmax.add_gradients(model, windows, sample, chances)
        model.counts += torch.bincount(ids[1:], minlength=len(model.counts))

        self.steps += 1
        share = min(self.steps / recipe.warm_up, 1)
        for optimizer in self._optimizers:
            optimizer.param_groups[0]["lr"] = share * optimizer.defaults["lr"]
            optimizer.step()
        if self.steps < _AVERAGE_EVERY or self.steps % _AVERAGE_EVERY == 0:
            self._update_average()

    def _update_average(self) -> None:
        share = 1 - max(0, 1 - _AVERAGE_EVERY / self.steps) ** (self._recipe.averaging + 1)
        averages, weights = self._average.state_dict(), self._model.state_dict()
        for name, average in averages.items():
            if average.is_floating_point():  # an embedding may also hold ids
                average.lerp_(weights[name], share)

    def line_bits(self, test: Stream) -> Bits:
        """Return the bits that the averaged model needs for each line, with its line end."""
        ids = torch.from_numpy(test.ids).to(device_name())
        bits = softmax.token_bits(self._average, ids, self._recipe.context)
        return test.sum_by_line(bits.cpu().numpy())

    def state_dict(self) -> dict[str, Any]:
        """Return all that another `Training` needs to go on exactly as this one would."""
        return {
            "steps": self.steps,
            "generator": self._generator.get_state(),
            "model": self._model.state_dict(),
            "average": self._average.state_dict(),
            "optimizers": [optimizer.state_dict() for optimizer in self._optimizers],
        }

    def load_state_dict(self, state: dict[str, Any]) -> None:
        self.steps = state["steps"]
        self._generator.set_state(state["generator"])
        self._model.load_state_dict(state["model"])
        self._average.load_state_dict(state["average"])
        for optimizer, optimizer_state in zip(self._optimizers, state["optimizers"], strict=True):
            optimizer.load_state_dict(optimizer_state)
