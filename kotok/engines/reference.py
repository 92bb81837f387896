"""The plain Python engine. It judges the native module in tests, and serves where that is missing.

It runs on one thread, because python-mecab-ko holds the GIL.
"""

from collections import Counter

from kotok.models import Model
from kotok.pre_tokenizers import PreTokenizer
from kotok.pre_tokenizers.units import split_units
from kotok.vocabulary import BYTE_PIECES


class ReferenceSplitter:
    def __init__(self, pre_tokenizer: PreTokenizer) -> None:
        self._pre_tokenizer = pre_tokenizer
        self.split("가")  # a missing analyzer shows now, not in the middle of a job

    def split(self, text: str) -> list[str]:
        text.encode()  # raises on a lone surrogate
        return split_units(text, self._pre_tokenizer)

    def count(self, texts: tuple[str, ...], threads: int) -> Counter[str]:
        return Counter(unit for text in texts for unit in self.split(text))


class ReferenceEncoder:
    def __init__(self, pre_tokenizer: PreTokenizer, model: Model, first_byte_id: int) -> None:
        self._splitter = ReferenceSplitter(pre_tokenizer)
        self._model = model
        self._first_byte_id = first_byte_id
        self._first_piece_id = first_byte_id + len(BYTE_PIECES)

    def encode(self, texts: tuple[str, ...], threads: int) -> list[list[int]]:
        return [self._encode_text(text) for text in texts]

    def _encode_text(self, text: str) -> list[int]:
        ids = []
        for unit in self._splitter.split(text):
            for part in self._model.segment(unit):
                if part in self._model.index:
                    ids.append(self._first_piece_id + self._model.index[part])
                else:
                    ids += [self._first_byte_id + byte for byte in part.encode()]
        return ids


splitter = ReferenceSplitter
encoder = ReferenceEncoder
