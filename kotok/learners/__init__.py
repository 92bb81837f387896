"""Learn a model from how often each unit occurs."""

from kotok.learners.base import Learner
from kotok.learners.bpe import BpeLearner
from kotok.learners.unigram import UnigramLearner

__all__ = ["BpeLearner", "Learner", "UnigramLearner"]

BY_NAME: dict[str, type[Learner]] = {stage.name: stage for stage in (BpeLearner, UnigramLearner)}
