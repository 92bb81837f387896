"""Pre-tokenizers: the stage that cuts a text into units. No token crosses the edge of a unit.

Name a pre-tokenizer in a strategy, as `mecab` in `mecab+bpe-16k`, or pass an instance to
`kotok.Pipeline`. To write your own, derive from `PreTokenizer`.

Example:
    >>> sorted(kotok.pre_tokenizers.Mecab().cuts("학교에서도"))
    [0, 2, 4, 5]
"""

from kotok.pre_tokenizers.base import PreTokenizer
from kotok.pre_tokenizers.characters import Byte, Eojeol, Syllable
from kotok.pre_tokenizers.gpt import Gpt, GptPhrases
from kotok.pre_tokenizers.morphemes import Hannanum, Kiwi, Kkma, Komoran, Mecab, MecabStock, Okt
from kotok.pre_tokenizers.pattern import Regex
from kotok.pre_tokenizers.phrases import MecabNouns, Sentence
from kotok.pre_tokenizers.words import Moses, Nltk, Spacy
from kotok.stages.base import exported_stages

# Listing a stage here registers it under its `name`. Error messages list stages in this order.
__all__ = [
    "PreTokenizer",
    "Mecab",
    "MecabNouns",
    "MecabStock",
    "Kiwi",
    "Okt",
    "Komoran",
    "Kkma",
    "Hannanum",
    "Eojeol",
    "Sentence",
    "Regex",
    "Gpt",
    "GptPhrases",
    "Syllable",
    "Byte",
    "Moses",
    "Nltk",
    "Spacy",
]
BY_NAME: dict[str, type[PreTokenizer]] = exported_stages(globals(), PreTokenizer)
