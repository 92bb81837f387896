"""Pre-tokenizers that need to know nothing about the language."""

from collections.abc import Iterable

from kotok.pre_tokenizers.base import PreTokenizer


class Eojeol(PreTokenizer):
    """`eojeol`: cuts at white space only, as plain BPE does.

    Example:
        >>> kotok.load("eojeol+bpe-32k").tokenize("학교는 찾을 수 있다")
        ['▁학교는', '▁찾을', '▁수', '▁있다']
    """

    name = "eojeol"
    needs_analyzer = False

    def cuts(self, chunk: str) -> Iterable[int]:
        return ()


class Standalone(PreTokenizer):
    """The pre-tokenizer of a standalone form. As in sentencepiece, the whole text is one unit."""

    name = "standalone"
    needs_analyzer = False

    def cuts(self, chunk: str) -> Iterable[int]:
        return ()


class EveryCharacter(PreTokenizer):
    """Cuts between all characters. After `jamo` or `nfd`, that includes the jamo of a syllable."""

    needs_analyzer = False

    def cuts(self, chunk: str) -> Iterable[int]:
        return range(len(chunk))


class Syllable(EveryCharacter):
    """`syllable`: each character is a unit. After `jamo` or `nfd`, each jamo is a unit.

    Example:
        >>> kotok.load("syllable-2k").tokenize("학교에 간다")
        ['▁학', '교', '에', '▁간', '다']
    """

    name = "syllable"


class Byte(EveryCharacter):
    """`byte`: each UTF-8 byte is a token, so the vocabulary is the bytes and the special tokens.

    Example:
        >>> kotok.train(["가"], "byte-263").tokenize("가!")
        ['▁', '<0xEA>', '<0xB0>', '<0x80>', '!']
    """

    name = "byte"
