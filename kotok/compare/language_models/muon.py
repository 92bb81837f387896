"""The Muon optimizer (Jordan et al. 2024). Importing this module needs PyTorch.

PyTorch's own Muon computes in bfloat16, which is very slow on a CPU that lacks it.
"""

from collections.abc import Iterable

import torch
from torch import Tensor

from kotok.compare.language_models.recipe import NEWTON_SCHULZ_STEPS

_MOMENTUM = 0.9
_POLYNOMIAL = (3.4445, -4.7750, 2.0315)


class Muon(torch.optim.Optimizer):
    """Momentum for matrices. Each update has all its singular values near 1."""

    def __init__(self, matrices: Iterable[Tensor], lr: float) -> None:
        super().__init__(matrices, {"lr": lr})

    @torch.no_grad()
    def step(self) -> None:  # type: ignore[override]
        (group,) = self.param_groups
        for matrix in group["params"]:
            state = self.state[matrix]
            if not state:
                state["momentum"] = torch.zeros_like(matrix)
            state["momentum"].lerp_(matrix.grad, 1 - _MOMENTUM)
            update = _orthogonalize(matrix.grad.lerp(state["momentum"], _MOMENTUM))
            rows, columns = matrix.shape
            matrix.sub_(update, alpha=group["lr"] * max(1, rows / columns) ** 0.5)


def _orthogonalize(matrix: Tensor) -> Tensor:
    if matrix.shape[0] > matrix.shape[1]:
        return _orthogonalize(matrix.T).T
    linear, cubic, quintic = _POLYNOMIAL
    matrix = matrix / (matrix.norm() + 1e-12)
    for _ in range(NEWTON_SCHULZ_STEPS):
        gram = matrix @ matrix.T
        factor = torch.addmm(gram, gram, gram, beta=cubic, alpha=quintic)
        matrix = torch.addmm(matrix, factor, matrix, beta=linear)
    return matrix
