"""Gives the new tokens better rows than the mean of their old pieces, from the corpus's counts."""

from typing import Any

import torch
from torch import Tensor
from torch.nn.functional import normalize

from adaptation.text import KOREAN_WINDOWS, TrainingText

FOLLOWER_DIMENSIONS = 128
# The first directions of the old rows hold mostly how frequent a token is.
SKIPPED_DIRECTIONS = 8
FIT_RATE, FIT_EPOCHS, FIT_BATCH = 0.02, 4, 256
# In English, the new tokens start this many nats less likely than in Korean.
ENGLISH_HANDICAP = 12.0


def untie_head(model: Any) -> None:
    """A good row for reading a new token is not a good row for predicting it."""
    head = model.get_output_embeddings()
    head.weight = torch.nn.Parameter(head.weight.detach().clone())
    model.config.tie_word_embeddings = False


@torch.no_grad()
def set_input_rows(model: Any, old_size: int, ids: Tensor) -> None:
    """Move new tokens close to each other if the same tokens follow them."""
    table = model.get_input_embeddings().weight
    old_rows, new_rows = table[:old_size], table[old_size:]
    dimensions = min(FOLLOWER_DIMENSIONS, table.shape[1] // 2, len(new_rows) - 1)
    vectors = _follower_vectors(ids, old_size, len(table), dimensions).to(table.device)

    # The layers already read the directions in which the old rows differ most.
    centred = old_rows - old_rows.mean(0)
    directions = torch.linalg.eigh(centred.T @ centred).eigenvectors.T.flip(0)
    directions = directions[SKIPPED_DIRECTIONS : SKIPPED_DIRECTIONS + dimensions]
    length = centred.norm(dim=1).mean()
    new_rows.copy_((new_rows + new_rows.mean(0)) / 2 + length * vectors @ directions)


def _follower_vectors(ids: Tensor, old_size: int, size: int, dimensions: int) -> Tensor:
    """Return a unit vector for each new token: an SVD of the shares of the tokens after it."""
    is_new = ids[:-1] >= old_size
    rows, columns = ids[:-1][is_new] - old_size, ids[1:][is_new]
    shares = torch.sparse_coo_tensor(
        torch.stack([rows, columns]),
        1 / rows.bincount()[rows],
        (size - old_size, size),
        check_invariants=True,
    )
    left, values, _ = torch.svd_lowrank(shares.coalesce().sqrt(), dimensions + 1)
    vectors = (left * values)[:, 1:]  # the first dimension is what all tokens share
    return normalize(vectors - vectors.mean(0))


@torch.no_grad()
def fit_output_rows(model: Any, old_size: int, text: TrainingText, batch_count: int) -> None:
    """Run the layers once, and then train only the head's new rows on the states that they gave."""
    table = model.get_output_embeddings().weight
    batches = [text.batch() for _ in range(batch_count)]
    states = torch.stack([_last_states(model, batch.inputs) for batch in batches])
    is_english = torch.zeros(states.shape[:-1], device=table.device)
    is_english[:, KOREAN_WINDOWS:] = 1
    states, is_english = states.flatten(0, -2), is_english.flatten()
    targets = torch.stack([batch.targets for batch in batches]).flatten(0, -2).to(table.device)
    old_log_sums = torch.cat(
        [(part @ table[:old_size].T).logsumexp(1) for part in torch.split(states, FIT_BATCH)]
    )

    # Start with rows that give each token its share of the corpus, whatever the context.
    counts = text.korean.ids.bincount(minlength=len(table)).to(table.device)
    log_odds = ((counts[old_size:] + 0.5) / counts[:old_size].sum()).log()
    constant = _best_row_for(torch.ones_like(old_log_sums), states)
    level = _best_row_for(old_log_sums - ENGLISH_HANDICAP * is_english, states)
    rows = level + log_odds[:, None] * constant

    # The states are nearly all alike, and Adam needs their differences on one scale.
    variances, axes = torch.linalg.eigh(states.T @ states / len(states))
    scales = (variances + 0.3 * variances[:-1].mean()).sqrt()
    fitted = _fit(rows @ axes * scales, states @ axes / scales, old_log_sums, targets - old_size)
    table[old_size:] = fitted / scales @ axes.T


def _last_states(model: Any, inputs: Tensor) -> Any:
    return model.base_model(inputs.to(model.device), use_cache=False).last_hidden_state


def _best_row_for(logits: Tensor, states: Tensor) -> Any:
    """Return the row that comes closest to these logits, by ridge regression."""
    ridge = 1e-3 * states.var(0).mean() * torch.eye(states.shape[1], device=states.device)
    moments = states.T @ states / len(states)
    return torch.linalg.solve(moments + ridge, states.T @ logits / len(states))


@torch.enable_grad()
def _fit(rows: Tensor, states: Tensor, old_log_sums: Tensor, targets: Tensor) -> Tensor:
    """Old tokens are the negative targets. Their logits are fixed, so only their sum matters."""
    rows.requires_grad_()
    orders = [torch.randperm(len(states)) for _ in range(FIT_EPOCHS)]
    steps = torch.split(torch.cat(orders), FIT_BATCH)
    optimizer = torch.optim.Adam([rows], FIT_RATE, betas=(0.9, 0.99), eps=1e-4, fused=True)
    for number, chosen in enumerate(steps):
        optimizer.param_groups[0]["lr"] = FIT_RATE * (1 - number / len(steps))
        logits, wanted = states[chosen] @ rows.T, targets[chosen]
        log_sums = torch.logaddexp(logits.logsumexp(1), old_log_sums[chosen])
        wanted_logits = logits.gather(1, wanted.clamp(min=0)) * (wanted >= 0)
        optimizer.zero_grad()
        torch.autograd.backward((log_sums - wanted_logits.mean(1)).mean())
        optimizer.step()
    return rows.detach()
