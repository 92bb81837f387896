"""Pre-tokenizers that need to know nothing about the language."""

from collections.abc import Iterable

from kotok.pre_tokenizers.base import PreTokenizer


class Eojeol(PreTokenizer):
    """`eojeol`: cuts at white space only, as plain BPE does."""

    name = "eojeol"
    needs_analyzer = False

    def cuts(self, chunk: str) -> Iterable[int]:
        return ()


class Standalone(PreTokenizer):
    """Of a standalone form: as in sentencepiece, the whole text is one unit."""

    name = "standalone"
    needs_analyzer = False

    def cuts(self, chunk: str) -> Iterable[int]:
        return ()


class EveryCharacter(PreTokenizer):
    """These also cut between the jamo that a normalizer makes of one syllable."""

    needs_analyzer = False

    def cuts(self, chunk: str) -> Iterable[int]:
        return range(len(chunk))


class Syllable(EveryCharacter):
    """`syllable`: each character is a unit."""

    name = "syllable"


class Byte(EveryCharacter):
    """`byte`: each UTF-8 byte is a token, so the vocabulary is the 256 bytes."""

    name = "byte"
