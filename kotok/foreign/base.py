import os
import unicodedata
from abc import abstractmethod
from functools import cached_property
from typing import Any, NoReturn

from kotok.core.codec import Alignment, Codec
from kotok.errors import KotokError
from kotok.normalizers.base import Span
from kotok.text.chunks import WORD
from kotok.tokenizer import Tokenizer

# Far above any real vocabulary. It keeps a damaged file from filling memory.
MAX_ID = 20_000_000

# What tokenizers lose, each with texts that show it.
_PROBES = {
    "white space": ["  a  b ", "a\tb\nc\r\nd\xa0e\u3000f", "a , b . c 's"],
    "letter case": ["Ab"],
    "typed jamo": ["ㅋㅋ ㄱㅏ"],
    "its own marks": ["a▁b ▃ ##다 <0x41>"],
    "rare characters": [
        "가🍜뷁\U0002a6d6\U0010ffff",
        *(
            "가" + "".join(c for c in map(chr, range(start, start + 64)) if not c.isspace())
            for start in range(0, 0x10000, 64)
            if not (0xD800 <= start < 0xE000 or start == 0x2580)
        ),
    ],
}


class ForeignTokenizer(Tokenizer):
    def __init__(self, codec: Codec, *arguments: object) -> None:
        """`arguments` make the same tokenizer again: its definition, its name, and any options.

        Shard manifests and comparison results hold a hash of them, so they must never change.
        """
        super().__init__(codec)
        self._arguments = arguments

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), self._arguments

    def normalize(self, text: str) -> str:
        return self.decode(self.encode(text))

    def sample(self, text: str, **options: Any) -> NoReturn:
        self._refuse("sample")

    def nbest(self, text: str, n: int) -> NoReturn:
        self._refuse("nbest")

    def shrink(self, vocab_size: int) -> NoReturn:
        self._refuse("shrink")

    def save(self, path: str | os.PathLike[str]) -> None:
        raise KotokError(
            f"{self._codec.name} has no kotok file to save; copy its own files instead"
        )

    def _refuse(self, method: str) -> NoReturn:
        name = self._codec.name
        raise KotokError(
            f"{method} is only for tokenizers that kotok trained; for {name}, use its library"
        )


class ForeignCodec(Codec):
    @abstractmethod
    def _encode_with_offsets(self, text: str) -> tuple[list[int], list[Span]]: ...

    def _encode_checked(self, texts: tuple[str, ...], threads: int) -> list[list[int]]:
        return [self._encode_with_offsets(text)[0] for text in texts]

    def encode_texts(self, texts: tuple[str, ...], threads: int) -> list[list[int]]:
        for text in texts:
            text.encode()  # each library has its own way with a lone surrogate
        return self._encode_checked(texts, threads)

    def align(self, text: str) -> Alignment:
        ids, offsets = self._encode_with_offsets(text)
        words: list[int | None] = [None] * len(text)
        for number, word in enumerate(WORD.finditer(text)):
            words[word.start() : word.end()] = [number] * len(word[0])
        word_ids = [
            next((number for number in words[start:end] if number is not None), None)
            for start, end in offsets
        ]
        return ids, offsets, word_ids

    def losses(self) -> list[str]:
        return self._found_losses

    @cached_property
    def _found_losses(self) -> list[str]:
        def survives(text: str) -> bool:
            composed = unicodedata.normalize("NFC", text)
            try:
                return self.decode(self.encode_texts((composed,), 1)[0], False) == composed
            except KotokError:  # `repr` must not fail on a text that the library gives up on
                return False

        probes = {**_PROBES, "special tokens in text": list(self.vocabulary.special_tokens[:20])}
        return [loss for loss, texts in probes.items() if not all(map(survives, texts))]
