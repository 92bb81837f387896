"""A trained tokenizer."""

import os
import reprlib
from collections.abc import Iterable
from typing import Any

from kotok import file_format
from kotok.alignment import Encoding, align
from kotok.atomic_write import write_atomically
from kotok.engines import best_engine
from kotok.errors import KotokError
from kotok.strategy import strategy_name
from kotok.texts import check_text, map_batches, refuse_columns, thread_count
from kotok.vocabulary import Vocabulary

# Saved with their ids and encoded again on loading, to catch whatever would change the ids.
_SAMPLE_TEXTS = (
    "학교에서도 친구를 만날 수 있었다.",
    "아버지가방에들어가신다  2024년\tGPT-4는 뷁🍜 \u1100\u1161\n",
)


class Tokenizer:
    """Made by `kotok.load` and `kotok.train`. It never changes, so threads can share one."""

    def __init__(self, parts: file_format.Parts) -> None:
        if not isinstance(parts, file_format.Parts):
            raise KotokError("a Tokenizer is not made directly; use kotok.load or kotok.train")
        self._parts = parts
        self._normalizer = parts.normalizer
        self._vocabulary = Vocabulary(parts.special_tokens, parts.model.pieces)
        self._encoder = best_engine().encoder(
            parts.pre_tokenizer, parts.model, self._vocabulary.first_byte_id
        )

    @property
    def vocab_size(self) -> int:
        """The number of ids, special tokens and bytes included."""
        return len(self._vocabulary)

    @property
    def special_tokens(self) -> tuple[str, ...]:
        """The special tokens, whose ids count from 0."""
        return self._vocabulary.special_tokens

    def normalize(self, text: str) -> str:
        """Return the text as `decode(encode(text))` gives it back."""
        check_text(text)
        return self._normalizer.normalize(text)

    def tokenize(self, text: str) -> list[str]:
        """Return the pieces of `text`. `▁` shows a space, and `<0xEB>` a byte."""
        pieces = self._vocabulary.pieces
        return [pieces[token_id] for token_id in self.encode(text)]

    def encode(self, text: str, *, bos: str | None = None, eos: str | None = None) -> list[int]:
        """Return the ids of `text`, in which even `[CLS]` is ordinary text.

        `bos` and `eos` name special tokens to put before and after it.
        """
        try:
            (ids,) = self._encoder.encode((self._normalizer.normalize(text),), 1)
        except (TypeError, UnicodeError):
            check_text(text)
            raise
        if bos is None and eos is None:
            return ids
        return self._special_ids(bos) + ids + self._special_ids(eos)

    def encode_batch(
        self,
        texts: Iterable[str],
        threads: int | None = None,
        *,
        bos: str | None = None,
        eos: str | None = None,
    ) -> list[list[int]]:
        """Return what `encode` gives for each text. `threads=None` uses all cores."""
        if isinstance(texts, str | bytes) or not isinstance(texts, Iterable):
            raise KotokError(
                f"encode_batch takes a list of texts, not {reprlib.repr(texts)}; "
                "use encode for one text"
            )
        refuse_columns(texts)
        threads = thread_count(threads)
        before, after = self._special_ids(bos), self._special_ids(eos)
        rows: list[list[int]] = []
        for encoded in map_batches(
            self._encoder.encode, texts, self._normalizer.normalize, threads
        ):
            rows += encoded
        return [before + ids + after for ids in rows] if before or after else rows

    def align(self, text: str, *, bos: str | None = None, eos: str | None = None) -> Encoding:
        """Return the ids and pieces of `text`, with the span and the eojeol of each."""
        return align(
            self.encode(text, bos=bos, eos=eos),
            self._vocabulary,
            self._normalizer.normalize(text),
            self._normalizer.source_spans(text),
        )

    def decode(self, ids: Iterable[int], *, keep_special: bool = False) -> str:
        """Return the text of `ids`. Bytes that make no whole character become U+FFFD."""
        return self._vocabulary.decode(ids, keep_special)

    def id_to_piece(self, token_id: int) -> str:
        """Return the piece with this id, spelled as `tokenize` shows it."""
        return self._vocabulary.pieces[self._vocabulary.checked_id(token_id)]

    def piece_to_id(self, piece: str) -> int:
        """Return the id of a piece or special token. Raises if there is none."""
        if piece not in self:
            raise KotokError(
                f"{reprlib.repr(piece)} is not a piece of this tokenizer; "
                "use encode for text, and `piece in tokenizer` to ask first"
            )
        return self._vocabulary.ids[piece]

    def __contains__(self, piece: object) -> bool:
        return isinstance(piece, str) and piece in self._vocabulary.ids

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write one JSON file. If that fails, whatever was at `path` stays as it was."""
        write_atomically(path, self._to_bytes())

    def __repr__(self) -> str:
        normalizer, pre_tokenizer, model, *_ = self._parts
        name = strategy_name(normalizer.name, pre_tokenizer.name, model.name, self.vocab_size)
        return f"<kotok.Tokenizer {name}>"

    def __reduce__(self) -> tuple[Any, ...]:
        return from_bytes, (self._to_bytes(), "the pickled tokenizer")

    def _special_ids(self, token: str | None) -> list[int]:
        return [] if token is None else [self._vocabulary.special_id(token)]

    def _to_bytes(self) -> bytes:
        return file_format.dump(self._parts, {text: self.encode(text) for text in _SAMPLE_TEXTS})


def from_bytes(data: bytes, source: str) -> Tokenizer:
    """Rebuild a saved tokenizer. Pickles name this function, so it must stay here as it is."""
    try:
        parts, samples = file_format.parse(data)
        tokenizer = Tokenizer(parts)
        for text, ids in samples.items():
            if tokenizer.encode(text) != ids:
                raise ValueError(f"its sample {reprlib.repr(text)} now gets other ids")
    except ValueError as error:
        raise KotokError(
            f"cannot load {source}: it is damaged or was edited ({error}); "
            "copy it again from its source, or train it again"
        ) from None
    except KotokError as error:
        raise KotokError(f"cannot load {source}: {error}") from None
    return tokenizer
