"""What every tokenizer offers, kotok's own and other libraries'."""

import os
import reprlib
from abc import ABC, abstractmethod
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from kotok._util.arguments import thread_count
from kotok._util.ids import checked_id, checked_ids
from kotok._util.texts import check_text, check_texts
from kotok.core.alignment import Encoding
from kotok.core.codec import Codec, enclosed
from kotok.errors import KotokError

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    from kotok.core.agreement import Agreement
    from kotok.corpus import Source
    from kotok.model_input.batch import ModelInput
    from kotok.streaming.stream import DecodeStream, StreamDecoder


class Tokenizer(ABC):
    """Made by `kotok.load` and `kotok.train`. It never changes, so threads can share one."""

    def __new__(cls, *arguments: Any, **options: Any) -> Any:
        if cls is Tokenizer:
            raise KotokError("a Tokenizer is not made directly; use kotok.load or kotok.train")
        return super().__new__(cls)

    def __init__(self, codec: Codec) -> None:
        self._codec = codec
        self._vocabulary = codec.vocabulary
        self._native = codec.native

    @property
    def vocab_size(self) -> int:
        """The number of ids, special tokens and bytes included."""
        return len(self._vocabulary.pieces)

    @property
    def special_tokens(self) -> tuple[str, ...]:
        """The special tokens, in the order of their ids."""
        return self._vocabulary.special_tokens

    @property
    def user_words(self) -> tuple[str, ...]:
        """The words that are always one unit, as the normalizer spells them."""
        return ()

    @property
    def lossless(self) -> bool:
        """Whether decoding gives every text back, NFC aside. If not, `repr` says what is lost."""
        return not self._codec.losses()

    @abstractmethod
    def normalize(self, text: str) -> str:
        """Return the text as `decode(encode(text))` gives it back, unknown tokens aside."""

    def tokenize(self, text: str) -> list[str]:
        """Return the pieces of `text`. `▁` shows a space, and `<0xEB>` a byte."""
        return self._codec.pieces_of(self.encode(text))

    def encode(self, text: str, *, bos: str | None = None, eos: str | None = None) -> list[int]:
        """Return the ids of `text`, in which even `[CLS]` is ordinary text.

        `bos` and `eos` name special tokens to put before and after it.
        """
        if not isinstance(text, str):
            check_text(text)
        try:
            ids = (
                self._native.one(text) if self._native else self._codec.encode_texts((text,), 1)[0]
            )
        except UnicodeError:
            check_text(text)
            raise
        if bos is None and eos is None:
            return ids
        return enclosed(ids, *self._special_ids(bos, eos))

    def encode_batch(
        self,
        texts: Iterable[str],
        threads: int | None = None,
        *,
        bos: str | None = None,
        eos: str | None = None,
    ) -> list[list[int]]:
        """Return what `encode` gives for each text. `threads=None` uses all cores."""
        check_texts(texts, "encode_batch")
        bos_id, eos_id = self._special_ids(bos, eos)
        return self._codec.encode_batch(texts, thread_count(threads), bos_id, eos_id)

    def encode_flat(
        self,
        texts: Iterable[str],
        threads: int | None = None,
        *,
        bos: str | None = None,
        eos: str | None = None,
    ) -> "tuple[NDArray[np.uint32], NDArray[np.int64]]":
        """Return two NumPy arrays: the ids of `encode_batch` end to end, and each text's count."""
        import numpy as np

        check_texts(texts, "encode_flat")
        bos_id, eos_id = self._special_ids(bos, eos)
        ids, lengths = self._codec.encode_flat(texts, thread_count(threads), bos_id, eos_id)
        return np.frombuffer(ids, np.uint32), np.frombuffer(lengths, np.int64)

    def align(self, text: str, *, bos: str | None = None, eos: str | None = None) -> Encoding:
        """Return the ids and pieces of `text`, with the span and the eojeol of each."""
        if not (self._native and isinstance(text, str)):  # the module finds surrogates itself
            check_text(text)
        try:
            ids, offsets, word_ids = self._codec.align(text)
        except UnicodeError:
            check_text(text)
            raise
        if bos is not None or eos is not None:
            ids = enclosed(ids, *self._special_ids(bos, eos))
        if bos is not None:
            offsets, word_ids = [(0, 0), *offsets], [None, *word_ids]
        if eos is not None:
            offsets, word_ids = [*offsets, (len(text), len(text))], [*word_ids, None]
        return Encoding(ids, self._codec.pieces_of(ids), offsets, word_ids)

    def model_input(
        self,
        texts: Iterable[str],
        pairs: Iterable[str] | None = None,
        *,
        template: str | None = None,
        max_length: int | None = None,
        truncation: str = "longest",
        truncation_side: str = "right",
        overlap: int | None = None,
        padding: str = "longest",
        padding_side: str = "right",
        pad_token: str | None = None,
        offsets: bool = False,
        threads: int | None = None,
    ) -> "ModelInput":
        """Return padded NumPy arrays for a model, with a row for each text or pair.

        Args:
            texts: A list of texts.
            pairs: A second text for each of them.
            template: Such as `"[CLS] $A [SEP] $B:1 [SEP]:1"`. By default no token is added.
            max_length: Longer rows are cut. The template's tokens count, and always stay.
            truncation: Which text of a pair is cut: `"longest"`, `"first"` or `"second"`.
            truncation_side: Which end of it goes: `"right"` or `"left"`.
            overlap: Drop nothing, but go on in further rows, each of which repeats this many
                tokens of the one before. transformers calls it `stride`.
            padding: To the `"longest"` row, or to `"max_length"`.
            padding_side: `"right"` or `"left"`.
            pad_token: By default the tokenizer's pad token, or else its end of text.
            offsets: Whether to keep the tokens' places in the texts, which labels need.
            threads: None means all cores. Offsets are found on one.
        """
        from kotok.model_input.building import build

        return build(
            self._codec,
            texts,
            pairs,
            template=template,
            max_length=max_length,
            truncation=truncation,
            truncation_side=truncation_side,
            overlap=overlap,
            padding=padding,
            padding_side=padding_side,
            pad_token=pad_token,
            offsets=offsets,
            threads=threads,
        )

    def decode(self, ids: Iterable[int], *, keep_special: bool = False) -> str:
        """Return the text of `ids`. Bytes that make no whole character become U+FFFD."""
        return self._codec.decode(checked_ids(ids, self.vocab_size), keep_special)

    def decode_stream(self, *, keep_special: bool = False) -> "DecodeStream":
        """Return a decoder for ids that arrive one by one. It never shows half a syllable."""
        from kotok.streaming.stream import DecodeStream

        return DecodeStream(self, keep_special, self._stream_decoder(keep_special))

    def id_to_piece(self, token_id: int) -> str:
        """Return the piece with this id, spelled as `tokenize` shows it."""
        return self._codec.piece(checked_id(token_id, self.vocab_size))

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

    @abstractmethod
    def sample(
        self,
        text: str,
        *,
        seed: int | None = None,
        dropout: float | None = None,
        alpha: float | None = None,
        bos: str | None = None,
        eos: str | None = None,
    ) -> list[int]:
        """Return one of the ways to encode `text`, for subword regularization.

        BPE takes `dropout` and Unigram `alpha`, both 0.1 by default. The same text and `seed` give
        the same ids; without a seed, one is drawn from Python's `random`.
        """

    @abstractmethod
    def nbest(self, text: str, n: int) -> list[list[int]]:
        """Return Unigram's `n` likeliest ways to encode `text`, or all if there are fewer."""

    @abstractmethod
    def shrink(self, vocab_size: int) -> "Tokenizer":
        """Return a tokenizer with only the first `vocab_size` ids, each with its meaning."""

    def standalone(self) -> "Tokenizer":
        """Return a tokenizer with the same ids that needs no analyzer: this one, if it has none."""
        raise KotokError(
            f"{self._codec.name} is another library's; only kotok's have a standalone form"
        )

    def agreement(self, texts: "Source", other: "Tokenizer | None" = None) -> "Agreement":
        """Compare with `other`, which has the same ids: by default, a standalone form's parent."""
        raise KotokError(f"{self._codec.name} is another library's; use `kotok compare`")

    def export(
        self,
        path: str | os.PathLike[str],
        *,
        format: str = "transformers",
        template: str | None = None,
        pair_template: str | None = None,
        chat_template: str | None = None,
        max_length: int | None = None,
        parse_special_tokens: bool = False,
        with_kotok: bool = False,
        overwrite: bool = False,
        check: "Source | None" = None,
    ) -> None:
        """Write files for another library, or raise if that library would give other ids.

        Args:
            path: A folder for `transformers` and `merges`, and a file for the other formats.
            format: `transformers`, `sentencepiece`, `merges` or `tiktoken`.
            template: The special tokens around a text, such as `[CLS] $A [SEP]`. By default, none.
            pair_template: Those around two texts. By default `template`, `$B` and the same end.
            chat_template: Jinja source for `apply_chat_template`.
            max_length: The most tokens that the model takes, which `truncation=True` cuts to.
            parse_special_tokens: Whether `[CLS]` in a text becomes that special token.
            with_kotok: Write a folder that runs kotok, as a tokenizer with an analyzer always does.
            overwrite: Whether to replace another tokenizer in the folder. A model's files stay.
            check: A corpus to compare the ids on, besides the built-in texts.
        """
        from kotok.export import export

        export(
            self,
            path,
            format=format,
            template=template,
            pair_template=pair_template,
            chat_template=chat_template,
            max_length=max_length,
            parse_special_tokens=parse_special_tokens,
            with_kotok=with_kotok,
            overwrite=overwrite,
            check=check,
        )

    @abstractmethod
    def save(self, path: str | os.PathLike[str]) -> None:
        """Write one JSON file. If that fails, whatever was at `path` stays as it was."""

    def __repr__(self) -> str:
        if losses := self._codec.losses():
            return f"<kotok.Tokenizer {self._codec.name}, lossy: {', '.join(losses)}>"
        return f"<kotok.Tokenizer {self._codec.name}>"

    def _special_ids(self, bos: str | None, eos: str | None) -> tuple[int | None, int | None]:
        return self._vocabulary.special_id(bos), self._vocabulary.special_id(eos)

    def _stream_decoder(self, keep_special: bool) -> "StreamDecoder":
        from kotok.streaming.from_window import WindowDecoder

        return WindowDecoder(self, keep_special)


def codec_of(tokenizer: Tokenizer) -> Codec:
    """Return the inside of a tokenizer, for kotok's own code."""
    return tokenizer._codec  # noqa: SLF001
