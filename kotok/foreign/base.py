"""What the tokenizers of all other libraries share."""

import unicodedata
from abc import abstractmethod
from functools import cached_property
from typing import Any, NoReturn

from kotok.core.alignment import Alignment
from kotok.core.codec import Codec
from kotok.errors import KotokError
from kotok.normalizers.base import Span
from kotok.text.chunks import WORD
from kotok.tokenizer import Tokenizer

# Far above any real vocabulary size. The limit keeps a damaged file from filling memory.
MAX_ID = 20_000_000

# Each kind of text that a tokenizer may lose, with test texts that show the loss.
_LOSS_TESTS = {
    "white space": ["  a  b ", "a\tb\nc\r\nd\xa0e\u3000f", "a , b . c 's"],
    "letter case": ["Ab"],
    "typed jamo": ["ㅋㅋ ㄱㅏ"],
    "its own marks": ["a▁b ▃ ##다 <0x41>"],
    "rare characters": ["가🍜뷁\U0002a6d6\U0010ffff"],
}
# The Basic Multilingual Plane in blocks of 64, without surrogates and the block that has ▁ and ▃.
_LOSS_TESTS["rare characters"] += [
    "가" + "".join(char for char in map(chr, range(start, start + 64)) if not char.isspace())
    for start in range(0, 0x10000, 64)
    if not (0xD800 <= start < 0xE000 or start == 0x2580)
]


class ForeignTokenizer(Tokenizer):
    """A tokenizer that was read from another library's files."""

    def __init__(self, codec: Codec, *arguments: object) -> None:
        """`arguments` rebuild the same tokenizer: its definition, its name, and any options.

        Shard manifests and comparison results hold a hash of them, so they must never change.
        """
        super().__init__(codec)
        self._arguments = arguments

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), self._arguments

    def sample(self, text: str, **options: Any) -> NoReturn:
        raise self._not_own_error("sample", "use its library")


class ForeignCodec(Codec):
    """Runs another library. A subclass implements `_encode_with_offsets` and `decode`."""

    @abstractmethod
    def _encode_with_offsets(self, text: str) -> tuple[list[int], list[Span]]: ...

    def _encode_checked(self, texts: tuple[str, ...], threads: int) -> list[list[int]]:
        """Encode texts that have no lone surrogate. A subclass may do this faster."""
        return [self._encode_with_offsets(text)[0] for text in texts]

    def encode_texts(self, texts: tuple[str, ...], threads: int) -> list[list[int]]:
        for text in texts:
            text.encode()  # raises on a lone surrogate, which each library would treat differently
        return self._encode_checked(texts, threads)

    def align(self, text: str) -> Alignment:
        ids, offsets = self._encode_with_offsets(text)
        word_id_of_char: list[int | None] = [None] * len(text)
        for word_id, word in enumerate(WORD.finditer(text)):
            word_id_of_char[word.start() : word.end()] = [word_id] * len(word[0])
        word_ids = [
            next((word_id for word_id in word_id_of_char[start:end] if word_id is not None), None)
            for start, end in offsets
        ]
        return ids, offsets, word_ids

    def losses(self) -> list[str]:
        return self._losses

    @cached_property
    def _losses(self) -> list[str]:
        def round_trips(text: str) -> bool:
            composed = unicodedata.normalize("NFC", text)
            try:
                return self.decode(self.encode_texts((composed,), 1)[0], False) == composed
            except KotokError:  # `repr` must not fail on a text that the library cannot encode
                return False

        tests = {**_LOSS_TESTS, "special tokens in text": self.vocabulary.special_tokens[:20]}
        return [loss for loss, texts in tests.items() if not all(map(round_trips, texts))]
