"""The output layer: a sampled softmax to learn, and the full one to score. It needs PyTorch."""

import math

import torch
from torch import Tensor
from torch.nn import functional

from kotok.compare.language_models.transformer import Transformer

# An id is sampled in proportion to its count to this power.
_SAMPLING_POWER = 0.75
_SCORED_WINDOWS = 16
_SCORED_TOKENS = 1024
_SCORED_IDS = 512


def sample_ids(counts: Tensor, samples: int, generator: torch.Generator) -> tuple[Tensor, Tensor]:
    """Return different ids, and the chance that each had to be among them.

    This is priority sampling (Duffield et al. 2007): a sum over the sample, with each term divided
    by its chance, estimates the sum over all ids without bias. Frequent ids are always taken.
    """
    if samples >= len(counts):
        return torch.arange(len(counts), device=counts.device), torch.ones_like(counts)
    weights = counts**_SAMPLING_POWER
    luck = 1 - torch.rand(len(counts), generator=generator).to(counts.device)
    priorities, ids = (weights / luck).topk(samples + 1)
    return ids[:-1], (weights[ids[:-1]] / priorities[-1]).clamp(max=1)


def add_gradients(model: Transformer, windows: Tensor, sample: Tensor, chances: Tensor) -> None:
    """Add the gradients of the mean loss of `windows`, where each target competes with `sample`.

    The softmax's gradient is written out, which saves several passes over the largest matrix.
    """
    states, targets = model(windows[:, :-1]).flatten(0, 1), windows[:, 1:].flatten()
    rows = model.output_rows(torch.cat([sample, targets]))
    with torch.no_grad():
        sample_rows, target_rows = rows[: len(sample)], rows[len(sample) :]
        target_logits = (states * target_rows).sum(1) + model.counts[targets].log()
        logits = torch.addmm((model.counts[sample] / chances).log(), states, sample_rows.T)

        # A target that is in the sample must not compete with itself.
        column_of = torch.full_like(model.counts, -1, dtype=torch.long)
        column_of[sample] = torch.arange(len(sample), device=sample.device)
        (in_sample,) = torch.where(column_of[targets] >= 0)
        logits[in_sample, column_of[targets[in_sample]]] = -torch.inf

        shares = logits.softmax(1)
        log_total = logits.amax(1) - shares.amax(1).log()
        # The probability of all wrong ids together, divided by the number of tokens.
        errors = (log_total - target_logits).sigmoid()[:, None] / len(targets)
        state_gradients = errors * (shares @ sample_rows - target_rows)
        row_gradients = torch.cat([shares.T @ (errors * states), -errors * states])
    torch.autograd.backward([states, rows], [state_gradients, row_gradients])


@torch.no_grad()
def token_bits(model: Transformer, ids: Tensor, context: int) -> Tensor:
    """Return the bits of each id except the first. Windows slide by half their length."""
    stride = context // 2
    # Padding at the end does not change the predictions for earlier ids.
    windows = functional.pad(ids, (0, context + stride)).unfold(0, context, stride)
    parts = [model(windows[:1])[0, :stride]]
    parts += [
        model(batch)[:, stride:].flatten(0, 1) for batch in torch.split(windows, _SCORED_WINDOWS)
    ]
    states, targets = torch.cat(parts)[: len(ids) - 1], ids[1:]

    rows = model.output_rows(torch.arange(len(model.counts), device=ids.device))
    blocks = zip(
        torch.split(states, _SCORED_TOKENS), torch.split(targets, _SCORED_TOKENS), strict=True
    )
    nats = [_full_softmax_loss(*block, rows, model.counts.log()) for block in blocks]
    return torch.cat(nats).double() / math.log(2)


def _full_softmax_loss(states: Tensor, targets: Tensor, rows: Tensor, biases: Tensor) -> Tensor:
    """Go through the ids in blocks that fit the CPU's cache."""
    target_logits = (states * rows[targets]).sum(1) + biases[targets]
    total = torch.zeros_like(target_logits)
    for some_rows, some_biases in zip(
        torch.split(rows, _SCORED_IDS), torch.split(biases, _SCORED_IDS), strict=True
    ):
        logits = (some_biases - target_logits[:, None]).addmm_(states, some_rows.T)
        total += logits.exp_().sum(1)
    return total.log()
