"""Learners: the stage that makes a model from how often each unit occurs.

Name a learner in a strategy, as `bpe` in `mecab+bpe-16k`, or pass an instance to `kotok.Pipeline`.
A learner also works alone, on your own counts. To write your own learner, derive from `Learner`.

Example:
    >>> kotok.learners.BpeLearner(400).learn({" 책방": 3, " 책": 1}).learned_pieces[:2]
    (' 책', ' 책방')
"""

from kotok.learners.base import Constraints, Learner
from kotok.learners.bpe import BpeLearner
from kotok.learners.byte_bpe import ByteBpeLearner
from kotok.learners.morph_bpe import MorphBpeLearner
from kotok.learners.unigram import UnigramLearner
from kotok.learners.whole_units import WholeUnitLearner
from kotok.learners.wordpiece import WordPieceLearner
from kotok.stages.base import exported_stages

# Listing a stage here registers it under its `name`. Error messages list stages in this order.
__all__ = [
    "Learner",
    "Constraints",
    "BpeLearner",
    "UnigramLearner",
    "WordPieceLearner",
    "ByteBpeLearner",
    "MorphBpeLearner",
    "WholeUnitLearner",
]
BY_NAME: dict[str, type[Learner]] = exported_stages(globals(), Learner)
# A strategy asks for this learner by naming no model.
del BY_NAME[WholeUnitLearner.name]
