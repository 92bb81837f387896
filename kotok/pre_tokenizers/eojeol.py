from collections.abc import Iterable

from kotok.pre_tokenizers.base import PreTokenizer


class Eojeol(PreTokenizer):
    """`eojeol`: cuts at white space only, as plain BPE does."""

    name = "eojeol"

    def cuts(self, chunk: str) -> Iterable[int]:
        return ()
