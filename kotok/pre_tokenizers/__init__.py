"""Stage 2: cut the text into units, which no token may cross."""

from kotok.pre_tokenizers.base import PreTokenizer
from kotok.pre_tokenizers.characters import Byte, Eojeol, Syllable
from kotok.pre_tokenizers.morphemes import Hannanum, Kiwi, Kkma, Komoran, Mecab, MecabStock, Okt
from kotok.pre_tokenizers.pattern import Regex
from kotok.pre_tokenizers.phrases import MecabNouns, Sentence
from kotok.pre_tokenizers.words import Moses, Nltk, Spacy
from kotok.stages.base import exported_stages

# Listing a stage here registers it under its `name`. Messages offer stages in this order.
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
    "Syllable",
    "Byte",
    "Moses",
    "Nltk",
    "Spacy",
]
BY_NAME: dict[str, type[PreTokenizer]] = exported_stages(globals(), PreTokenizer)
