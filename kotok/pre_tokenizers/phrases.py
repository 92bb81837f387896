"""Pre-tokenizers whose units may hold several eojeols. cpp/phrases.h is their twin."""

import re
from collections.abc import Iterable
from itertools import pairwise

from kotok.analyzers import Analyzer
from kotok.pre_tokenizers.base import PreTokenizer
from kotok.pre_tokenizers.morphemes import Mecab

_STOPS = ".?!…。！？"
_CLOSERS = "\"'”’)\\]」』》〉"
# Matches wherever a sentence may end. A needless cut costs little, so 바다 and "3. " match too.
AFTER_SENTENCE = re.compile(f"[{_STOPS}~^;ㄱ-ㅣ다요죠까][{_CLOSERS}]* |[{_STOPS}](?=[가-힣])")

# The tags of endings, particles, pronouns and bound nouns. No cut comes before their particles.
_JOINS_ITS_PARTICLE = re.compile("[EJ]|NP|NNB")


class PhrasePreTokenizer(PreTokenizer):
    """A pre-tokenizer whose units may span spaces, if the learner is `bpe` and spaces are folded.

    A single space then starts a unit only if `cuts` returns the position after that space.
    """


class Sentence(PhrasePreTokenizer):
    """`sentence`: cuts only where a sentence may end. With `bpe`, a token may span eojeols.

    Example:
        >>> kotok.pre_tokenizers.Sentence().cuts("비가 왔다. 또 봐요")  # 비가 왔다. |또 봐요
        [7]
    """

    name = "sentence"
    needs_analyzer = False

    def cuts(self, chunk: str) -> Iterable[int]:
        return [match.end() for match in AFTER_SENTENCE.finditer(chunk)]


class MecabNouns(PhrasePreTokenizer, Mecab):
    """`mecab-nouns`: cuts between a noun and its particle, and where a sentence may end.

    With `bpe`, a token may span eojeols, so a text takes fewer tokens than with `mecab`.

    Args:
        rules: The version of kotok's rules for what MeCab-ko reads, as for `Mecab`.

    Example:
        >>> kotok.load("mecab-nouns+bpe-32k").tokenize("학교는 찾을 수 있다.")
        ['▁학교', '는', '▁찾', '을▁수▁있다.']
    """

    name = "mecab-nouns"

    def cuts(self, chunk: str) -> Iterable[int]:
        return [*Sentence().cuts(chunk), *particle_starts(chunk, self.analyzer)]


def particle_starts(chunk: str, analyzer: Analyzer = Mecab.analyzer) -> list[int]:
    """Return the positions where a noun meets its particle."""
    return [
        morpheme.start
        for previous, morpheme in pairwise(analyzer.analyze_chunk(chunk))
        if morpheme.tag.startswith("J")
        and previous.end == morpheme.start
        and not _JOINS_ITS_PARTICLE.match(previous.tag.rpartition("+")[2])
    ]
