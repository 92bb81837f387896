"""Learn a model from how often each unit occurs."""

from kotok.learners.base import Constraints, Learner
from kotok.learners.bpe import BpeLearner
from kotok.learners.byte_bpe import ByteBpeLearner
from kotok.learners.unigram import UnigramLearner
from kotok.learners.whole_units import WholeUnitLearner
from kotok.learners.wordpiece import WordPieceLearner
from kotok.stages.base import exported_stages

# Listing a stage here registers it under its `name`. Messages offer stages in this order.
__all__ = [
    "Learner",
    "Constraints",
    "BpeLearner",
    "UnigramLearner",
    "WordPieceLearner",
    "ByteBpeLearner",
    "WholeUnitLearner",
]
BY_NAME: dict[str, type[Learner]] = exported_stages(globals(), Learner)
# A strategy asks for this one by naming no model.
del BY_NAME[WholeUnitLearner.name]
