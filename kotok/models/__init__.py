"""Stage 3: cut a unit into pieces. A learner makes a model; these are the reference encoders."""

from kotok.models.base import Model
from kotok.models.bpe import Bpe
from kotok.models.byte_bpe import ByteBpe
from kotok.models.fewest_tokens import FewestTokens
from kotok.models.unigram import Unigram
from kotok.models.whole_units import WholeUnits
from kotok.models.wordpiece import WordPiece

__all__ = ["Bpe", "ByteBpe", "FewestTokens", "Model", "Unigram", "WholeUnits", "WordPiece"]

BY_NAME: dict[str, type[Model]] = {
    stage.name: stage for stage in (Bpe, Unigram, WordPiece, ByteBpe, WholeUnits, FewestTokens)
}
