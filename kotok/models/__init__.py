"""Stage 3: cut a unit into pieces. A learner makes a model; these are the reference encoders."""

from kotok.models.base import Model
from kotok.models.bpe import Bpe
from kotok.models.byte_bpe import ByteBpe
from kotok.models.fewest_tokens import FewestTokens
from kotok.models.unigram import Unigram
from kotok.models.whole_units import WholeUnits
from kotok.models.wordpiece import WordPiece
from kotok.stages.base import exported_stages

# Listing a stage here registers it under its `name`. Messages offer stages in this order.
__all__ = ["Model", "Bpe", "Unigram", "WordPiece", "ByteBpe", "WholeUnits", "FewestTokens"]
BY_NAME: dict[str, type[Model]] = exported_stages(globals(), Model)
