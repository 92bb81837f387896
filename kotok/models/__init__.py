"""Stage 3: cut a unit into pieces. A learner makes a model; these are the reference encoders."""

from kotok.models.base import Model
from kotok.models.bpe import Bpe
from kotok.models.unigram import Unigram

__all__ = ["Bpe", "Model", "Unigram"]

BY_NAME: dict[str, type[Model]] = {stage.name: stage for stage in (Bpe, Unigram)}
