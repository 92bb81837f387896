"""Stage 2: cut the text into units, which no token may cross."""

from kotok.pre_tokenizers.base import PreTokenizer
from kotok.pre_tokenizers.characters import Byte, Eojeol, Syllable
from kotok.pre_tokenizers.morphemes import Hannanum, Kiwi, Kkma, Komoran, Mecab, MecabStock, Okt
from kotok.pre_tokenizers.pattern import Regex
from kotok.pre_tokenizers.phrases import MecabNouns, Sentence
from kotok.pre_tokenizers.words import Moses, Nltk, Spacy

__all__ = [
    "Byte",
    "Eojeol",
    "Hannanum",
    "Kiwi",
    "Kkma",
    "Komoran",
    "Mecab",
    "MecabNouns",
    "MecabStock",
    "Moses",
    "Nltk",
    "Okt",
    "PreTokenizer",
    "Regex",
    "Sentence",
    "Spacy",
    "Syllable",
]

BY_NAME: dict[str, type[PreTokenizer]] = {
    stage.name: stage
    for stage in (
        *(Mecab, MecabNouns, MecabStock, Kiwi, Okt, Komoran, Kkma, Hannanum),
        *(Eojeol, Sentence, Regex, Syllable, Byte, Moses, Nltk, Spacy),
    )
}
