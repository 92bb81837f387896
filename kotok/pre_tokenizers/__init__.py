"""Stage 2: cut the text into units, which no token may cross."""

from kotok.pre_tokenizers.base import PreTokenizer
from kotok.pre_tokenizers.eojeol import Eojeol
from kotok.pre_tokenizers.mecab import Mecab

__all__ = ["Eojeol", "Mecab", "PreTokenizer"]

BY_NAME: dict[str, type[PreTokenizer]] = {stage.name: stage for stage in (Mecab, Eojeol)}
