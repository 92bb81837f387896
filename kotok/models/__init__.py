"""Models: the stage that segments a unit into pieces. A learner makes a model from unit counts.

These classes are the Python reference. A tokenizer runs their native twins, which give the same
ids. To write your own model, derive from `Model`.

Example:
    >>> kotok.models.Bpe(["학", "교", "생", "학교"]).segment("학교생")
    ['학교', '생']
"""

from kotok.models.base import Model
from kotok.models.bpe import Bpe
from kotok.models.byte_bpe import ByteBpe
from kotok.models.fewest_tokens import FewestTokens
from kotok.models.morph_bpe import MorphBpe
from kotok.models.unigram import Unigram
from kotok.models.whole_units import WholeUnits
from kotok.models.wordpiece import WordPiece
from kotok.stages.base import exported_stages

# Listing a stage here registers it under its `name`. Error messages list stages in this order.
__all__ = [
    "Model",
    "Bpe",
    "Unigram",
    "WordPiece",
    "ByteBpe",
    "WholeUnits",
    "FewestTokens",
    "MorphBpe",
]
BY_NAME: dict[str, type[Model]] = exported_stages(globals(), Model)
