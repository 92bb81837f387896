"""The size of the probe's transformer, and how it is trained."""

from typing import NamedTuple

HEAD_WIDTH = 32
FEED_FORWARD_TIMES = 4
NEWTON_SCHULZ_STEPS = 5


class Recipe(NamedTuple):
    """The defaults were tuned once, on plain BPE. docs/language-models.md lists what was tried."""

    layers: int = 2
    width: int = 128
    context: int = 128
    batch: int = 16
    """The windows of `context` tokens in one step."""
    samples: int = 1024
    """The ids that stand for the whole vocabulary in one step of the sampled softmax."""
    layer_rate: float = 0.02
    embedding_rate: float = 0.02
    adam_epsilon: float = 3e-5
    """Larger than usual, so that the tiny gradients of a rare id's row do not make full steps."""
    warm_up: int = 20
    """The learning rates rise for this many steps, and then stay the same."""
    averaging: float = 8.0
    """The weights of step t count in the average in proportion to t to this power."""

    @property
    def tokens_per_step(self) -> int:
        return self.batch * self.context

    def flops_per_step(self, ids: int) -> int:
        """Count the operations of all matrix products in one step, the optimizer's too."""
        width = self.width
        layer_weights = (4 + 2 * FEED_FORWARD_TIMES) * width**2
        attention = 2 * self.context * width
        per_token = self.layers * (layer_weights + attention) + min(self.samples, ids) * width
        # For each of a layer's six matrices: two products with it, and one of square matrices.
        newton_schulz = 2 * (2 * width * layer_weights + 6 * width**3)
        muon = self.layers * NEWTON_SCHULZ_STEPS * newton_schulz
        # A weight takes a multiplication and an addition, once forward and twice backward.
        return 6 * per_token * self.tokens_per_step + muon
