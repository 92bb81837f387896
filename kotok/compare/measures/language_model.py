"""A small transformer language model. Importing this module needs PyTorch."""

import math

import torch
from torch import Tensor, nn

CONTEXT = 64
_WIDTH = 128
_LAYERS = 2
_HEADS = 4
_BATCH = 16
_LEARNING_RATE = 4e-3
_WARM_UP = 0.1

# With a full softmax, 32,000 ids would take nine tenths of the compute.
_CLUSTER_STARTS = (1_000, 4_000, 16_000, 64_000)
_CLUSTER_SHRINK = 2.0


class LanguageModel(nn.Module):
    """Its ids must be sorted by frequency, for the adaptive softmax (Grave et al. 2017)."""

    def __init__(self, vocab_size: int) -> None:
        super().__init__()
        self.tokens = nn.Embedding(vocab_size, _WIDTH, sparse=True)
        self.positions = nn.Embedding(CONTEXT, _WIDTH)
        for embedding in (self.tokens, self.positions):
            nn.init.normal_(embedding.weight, std=0.02)
        self.layers = nn.ModuleList(
            nn.TransformerEncoderLayer(
                _WIDTH, _HEADS, 4 * _WIDTH, dropout=0, batch_first=True, norm_first=True
            )
            for _ in range(_LAYERS)
        )
        self.norm = nn.LayerNorm(_WIDTH)
        starts = [start for start in _CLUSTER_STARTS if start < vocab_size] or [vocab_size - 1]
        self.output = nn.AdaptiveLogSoftmaxWithLoss(
            _WIDTH, vocab_size, starts, _CLUSTER_SHRINK, head_bias=True
        )

    def forward(self, windows: Tensor, scored: int = CONTEXT) -> Tensor:
        """Return the log probability of the last `scored` tokens of each window."""
        inputs, targets = windows[:, :-1], windows[:, 1:]
        length = inputs.shape[1]
        states = self.tokens(inputs) + self.positions.weight[:length]
        mask = nn.Transformer.generate_square_subsequent_mask(length, device=inputs.device)
        for layer in self.layers:
            states = layer(states, src_mask=mask, is_causal=True)
        states, targets = self.norm(states[:, -scored:]), targets[:, -scored:]
        log_probabilities: Tensor = self.output(states.flatten(0, 1), targets.flatten()).output
        return log_probabilities

    def flops_per_token(self, stream: Tensor) -> float:
        """Estimate the cost of training: six operations for each weight that a token uses.

        Attention is counted as if it had weights too.
        """
        output = self.output
        weights: float = _LAYERS * (12 * _WIDTH**2 + 2 * CONTEXT * _WIDTH)
        weights += output.head.weight.numel()
        for start, end, tail in zip(output.cutoffs, output.cutoffs[1:], output.tail, strict=False):
            share = ((start <= stream) & (stream < end)).double().mean().item()
            weights += share * sum(weight.numel() for weight in tail.parameters())
        return 6.0 * weights


def train(stream: Tensor, vocab_size: int, flops: float, seed: int) -> LanguageModel:
    """Learn from sliding windows over `stream`, in random order, until `flops` are spent."""
    torch.manual_seed(seed)
    model = LanguageModel(vocab_size).to(stream.device)
    length = min(CONTEXT, len(stream) - 1)
    windows = stream.unfold(0, length + 1, length)
    steps = max(1, round(flops / model.flops_per_token(stream) / (_BATCH * length)))
    epochs = math.ceil(steps * _BATCH / len(windows))
    order = torch.cat([torch.randperm(len(windows)) for _ in range(epochs)]).to(stream.device)

    dense = [weight for weight in model.parameters() if weight is not model.tokens.weight]
    optimizers = [
        torch.optim.Adam(dense, fused=True),
        torch.optim.SparseAdam([model.tokens.weight]),
    ]
    for step, batch in enumerate(order[: steps * _BATCH].view(steps, _BATCH)):
        # The learning rate rises during the warm-up, and then falls to zero.
        share = min((step + 1) / (_WARM_UP * steps), (steps - step) / ((1 - _WARM_UP) * steps), 1)
        model.zero_grad()
        model(windows[batch]).mean().neg().backward()
        nn.utils.clip_grad_norm_(dense, 1.0)
        for optimizer in optimizers:
            optimizer.param_groups[0]["lr"] = _LEARNING_RATE * share
            optimizer.step()
    return model


@torch.no_grad()
def token_bits(model: LanguageModel, stream: Tensor) -> Tensor:
    """Return the bits of each token except the first. Windows slide by half their length."""
    stride = CONTEXT // 2
    # Padding at the end does not change the predictions for earlier tokens.
    padded = nn.functional.pad(stream, (0, CONTEXT + stride))
    windows = padded.unfold(0, CONTEXT + 1, stride)
    log_probabilities = [model(windows[:1])]
    log_probabilities += [model(batch, stride) for batch in torch.split(windows[1:], 64)]
    return torch.cat(log_probabilities)[: len(stream) - 1].double() / -math.log(2)
