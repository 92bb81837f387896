"""The output head that goes with a `MorphemeEmbedding`. Importing this module needs PyTorch."""

from typing import Any, Protocol

import torch
from torch import Tensor, nn


class _Embedding(Protocol):
    def output_rows(self) -> Tensor: ...

    def state_dict(self, *, prefix: str) -> dict[str, Any]: ...


class MorphemeHead(nn.Module):
    """Stands in for a model's `nn.Linear` head, and is saved as one.

    The embedding is a submodule here too, so that `DataParallel` copies it with the head. But
    safetensors refuses a tensor that has two names. So only the model's input side saves it.
    """

    bias: nn.Parameter | None

    def __init__(self, embedding: _Embedding, bias: nn.Parameter | None) -> None:
        super().__init__()
        self.embedding = embedding
        self.register_parameter("bias", bias)

    @property
    def weight(self) -> Tensor:
        return self.embedding.output_rows()

    def forward(self, states: Tensor) -> Tensor:
        return nn.functional.linear(states, self.weight, self.bias)

    @torch.no_grad()
    def fold(self) -> nn.Linear:
        weight = self.weight
        plain = nn.Linear(weight.shape[1], len(weight), bias=False, device="meta")
        plain.weight = nn.Parameter(weight)
        if self.bias is not None:
            # BERT holds this bias under a second name. If they stayed one tensor, transformers
            # would save it once, and an untied model would load without its bias.
            plain.bias = nn.Parameter(self.bias.clone())
        return plain

    def state_dict(self, *arguments: Any, **options: Any) -> Any:
        return self.fold().state_dict(*arguments, **options)

    def _load_from_state_dict(self, state_dict: dict[str, Any], prefix: str, *rest: Any) -> None:
        state_dict.pop(f"{prefix}weight", None)
        # PyTorch visits the embedding again from here. Let it load what it has already.
        state_dict.update(self.embedding.state_dict(prefix=f"{prefix}embedding."))
        super()._load_from_state_dict(state_dict, prefix, *rest)
