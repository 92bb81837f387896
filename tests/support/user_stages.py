"""Stages as a user would write them."""

from kotok import learners, models, normalizers, pre_tokenizers


class NoBrackets(normalizers.Normalizer):
    name = "no_brackets"

    def normalize(self, text):
        return text.replace("[", "").replace("]", "")


class EveryN(pre_tokenizers.PreTokenizer):
    name = "every_n"

    def __init__(self, n=2):
        self.n = n

    def settings(self):
        return {"n": self.n}

    def cuts(self, chunk):
        return range(0, len(chunk), self.n)


class SuffixModel(models.Model):
    name = "my.suffix"

    def segment(self, unit):
        return [*unit[:-2], unit[-2:]]


class SuffixLearner(learners.Learner):
    name = "my.suffix"

    def learn(self, unit_counts, constraints):
        suffixes = sorted({unit[-2:] for unit in unit_counts})
        return SuffixModel([*constraints.white_space_pieces, *suffixes])


STAGES = (NoBrackets, EveryN, SuffixModel, SuffixLearner)
