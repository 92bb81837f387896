"""Pre-tokenizers whose units may hold several eojeols. cpp/phrases.h is their twin."""

import re
from collections.abc import Iterable
from itertools import pairwise

from kotok.pre_tokenizers.base import PreTokenizer
from kotok.pre_tokenizers.morphemes import Mecab

_STOPS = ".?!…。！？"
_CLOSERS = "\"'”’)\\]」』》〉"
# Wherever a sentence may end. A needless cut costs little, so 바다 and "3. " count too.
AFTER_SENTENCE = re.compile(
    f"[{_STOPS}~^;ㄱ-ㅣ다요죠까][{_CLOSERS}]* |[{_STOPS}](?=[가-힣])",
)

# Endings, particles, pronouns and bound nouns, which may share a token with their particle.
_JOINS_ITS_PARTICLE = re.compile("[EJ]|NP|NNB")


class PhrasePreTokenizer(PreTokenizer):
    """With a model for it, a single space cuts only if the word after it starts at a cut."""


class Sentence(PhrasePreTokenizer):
    """`sentence`: cuts only where a sentence may end."""

    name = "sentence"
    needs_analyzer = False

    def cuts(self, chunk: str) -> Iterable[int]:
        return _sentence_starts(chunk)


class MecabNouns(PhrasePreTokenizer, Mecab):
    """`mecab-nouns`: cuts between a noun and its particle, and where a sentence may end."""

    name = "mecab-nouns"

    def cuts(self, chunk: str) -> Iterable[int]:
        cuts = _sentence_starts(chunk)
        for before, morpheme in pairwise(self.analyzer.analyze_chunk(chunk)):
            if (
                morpheme.tag.startswith("J")
                and before.end == morpheme.start
                and not _JOINS_ITS_PARTICLE.match(before.tag.rpartition("+")[2])
            ):
                cuts.append(morpheme.start)
        return cuts


def _sentence_starts(chunk: str) -> list[int]:
    return [found.end() for found in AFTER_SENTENCE.finditer(chunk)]
