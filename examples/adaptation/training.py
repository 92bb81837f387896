"""Trains the new rows alone, or the whole model."""

from collections.abc import Iterator
from typing import Any

import torch
from torch.utils.flop_counter import FlopCounterMode

from adaptation.text import Batch, TrainingText

WARM_UP_STEPS = 5
# A new input row learns only where its token is read, so it needs larger steps than the rest.
INPUT_ROW_RATE_FACTOR = 20


def train_new_rows(
    model: Any, old_size: int, text: TrainingText, tflops: float, rate: float
) -> Iterator[float]:
    """Yield the TFLOPs of each step. Nothing changes but the new tokens' rows."""

    def keep_old_rows(table: Any) -> None:
        table.grad[:old_size] = 0

    model.requires_grad_(False)
    inputs = model.get_input_embeddings().weight.requires_grad_()
    head = model.get_output_embeddings().weight.requires_grad_()
    hooks = [table.register_post_accumulate_grad_hook(keep_old_rows) for table in (inputs, head)]
    groups = [{"params": inputs, "lr": INPUT_ROW_RATE_FACTOR * rate}, {"params": head, "lr": rate}]
    yield from _train(model, groups, text, tflops)
    for hook in hooks:
        hook.remove()


def train_all(model: Any, text: TrainingText, tflops: float, rate: float) -> Iterator[float]:
    """Yield the TFLOPs of each step."""
    model.requires_grad_()
    yield from _train(model, [{"params": model.parameters(), "lr": rate}], text, tflops)


def _train(
    model: Any, groups: list[dict[str, Any]], text: TrainingText, tflops: float
) -> Iterator[float]:
    # With Adam's usual epsilon, the rows of tokens that never occur would drift at full speed.
    optimizer = torch.optim.Adam(groups, betas=(0.9, 0.98), eps=1e-6, fused=True)
    with FlopCounterMode(display=False) as counter:
        _find_gradients(model, text.batch())
    step_tflops = counter.get_total_flops() / 1e12
    steps = max(1, round(tflops / step_tflops))
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimizer, lambda step: min((step + 1) / WARM_UP_STEPS, 1 - step / steps)
    )
    for step in range(steps):
        if step > 0:
            _find_gradients(model, text.batch())
        optimizer.step()
        optimizer.zero_grad()
        schedule.step()
        yield step_tflops


def _find_gradients(model: Any, batch: Batch) -> None:
    logits = model(batch.inputs.to(model.device), use_cache=False).logits
    loss = -logits.log_softmax(-1).gather(-1, batch.targets.to(model.device)).mean()
    loss.backward()
    torch.nn.utils.clip_grad_norm_(model.parameters(), 1.0)
