"""`kotok.Tokenizer`: the public methods of every tokenizer, own or foreign."""

import os
import reprlib
from abc import ABC, abstractmethod
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from kotok._util.arguments import check_whole_number, thread_count
from kotok._util.ids import checked_id, checked_ids
from kotok._util.texts import check_str, check_text, check_texts
from kotok.core.alignment import Encoding, with_special_ids
from kotok.core.codec import Codec, add_special_ids
from kotok.errors import KotokError, escape_controls

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    from kotok._util.overwriting import Input
    from kotok.chunking.text_chunk import TextChunk
    from kotok.core.agreement import Agreement
    from kotok.core.flat_encoding import FlatEncoding
    from kotok.corpus import Source
    from kotok.model_input.batch import ModelInput
    from kotok.streaming.stream import DecodeStream, StreamDecoder

MAX_BUDGET = 2**63 - 1
"""The highest `max_tokens`, so that a caller can give `sys.maxsize` for no limit."""


class Tokenizer(ABC):
    """Turns text into ids, and ids back into text.

    Get one from `kotok.load` or `kotok.train`, and do not call this class. A tokenizer never
    changes, so threads can share it. You can also pickle it, to send it to another process.

    Example:
        >>> tok = kotok.load("mecab+bpe-32k")
        >>> tok.tokenize("학교에서도 만났다")
        ['▁학교', '에서', '도', '▁만났', '다']
        >>> tok.decode(tok.encode("학교에서도 만났다"))
        '학교에서도 만났다'
        >>> "▁학교" in tok
        True
    """

    def __new__(cls, *arguments: Any, **options: Any) -> Any:
        if cls is Tokenizer:
            raise KotokError("a Tokenizer cannot be made directly; use kotok.load or kotok.train")
        return super().__new__(cls)

    def __init__(self, codec: Codec) -> None:
        self._codec = codec
        self._vocabulary = codec.vocabulary
        self._native = codec.native
        self._inputs: list[Input] = []

    @property
    def vocab_size(self) -> int:
        """The number of ids, including those of the special tokens and the bytes.

        Example:
            >>> kotok.load("mecab+bpe-8k").vocab_size
            8000
        """
        return len(self._vocabulary.pieces)

    @property
    def special_tokens(self) -> tuple[str, ...]:
        """The special tokens, in the order of their ids.

        Example:
            >>> kotok.load("mecab+bpe-8k").special_tokens
            ('[PAD]', '[UNK]', '[BOS]', '[EOS]', '[CLS]', '[SEP]', '[MASK]')
        """
        return self._vocabulary.special_tokens

    @property
    def user_words(self) -> tuple[str, ...]:
        """The user words, in their normalized form. Each is always one unit.

        Example:
            >>> tok = kotok.train(["한국은행장이 왔다"], "mecab+bpe-290", user_words=["한국은행장"])
            >>> tok.user_words
            ('한국은행장',)
        """
        return ()

    @property
    def lossless(self) -> bool:
        """Whether decoding gives every text back, apart from NFC normalization.

        If this is False, `repr(tokenizer)` says what is lost. For another library's tokenizer,
        kotok finds the answer by trying a set of test texts.

        Example:
            >>> kotok.load("mecab+bpe-8k").lossless
            True
        """
        return not self._codec.losses()

    def normalize(self, text: str) -> str:
        r"""Return the text as it comes back after encoding and decoding.

        A tokenizer that kotok trained runs only its normalizer, so characters that would become
        an unknown token stay in the result.

        Args:
            text: The text to normalize.

        Returns:
            The normalized text. The default normalizer is NFC.

        Raises:
            KotokError: If `text` is not a str, or has a lone surrogate.

        Example:
            >>> kotok.load("mecab+bpe-8k").normalize("\u1112\u1161\u11ab글")
            '한글'
        """
        return self.decode(self.encode(text))

    def tokenize(self, text: str) -> list[str]:
        """Split a text into pieces.

        Args:
            text: The text to split.

        Returns:
            The piece of each token. `▁` shows a space. A piece such as `<0xEB>` is one byte of a
            character that has no piece of its own.

        Raises:
            KotokError: If `text` is not a str, or has a lone surrogate.

        Example:
            >>> tok = kotok.load("mecab+bpe-32k")
            >>> tok.tokenize("학교에서도 만났다")
            ['▁학교', '에서', '도', '▁만났', '다']
            >>> tok.tokenize("뷁")
            ['▁', '<0xEB>', '<0xB7>', '<0x81>']
        """
        return self._codec.pieces_of(self.encode(text))

    def encode(self, text: str, *, bos: str | None = None, eos: str | None = None) -> list[int]:
        """Turn a text into ids.

        Args:
            text: The text to encode. A `[CLS]` inside it is ordinary text, not a special token.
            bos: A special token to put before the text, such as `"[CLS]"`.
            eos: A special token to put after the text, such as `"[SEP]"`.

        Returns:
            The id of each token.

        Raises:
            KotokError: If `text` is not a str or has a lone surrogate, or if `bos` or `eos` is
                not a special token of this tokenizer.

        Example:
            >>> tok = kotok.load("mecab+bpe-32k")
            >>> tok.encode("비가 온다")
            [4320, 295, 15443]
            >>> tok.encode("비가 온다", bos="[CLS]", eos="[SEP]")
            [4, 4320, 295, 15443, 5]
        """
        if not isinstance(text, str):
            check_text(text)
        try:
            if self._native:
                ids = self._native.one(text)
            else:
                ids = self._codec.encode_texts((text,), 1)[0]
        except UnicodeError:
            check_text(text)
            raise
        if bos is None and eos is None:
            return ids
        return add_special_ids(ids, *self._special_ids(bos, eos))

    def encode_batch(
        self,
        texts: Iterable[str],
        threads: int | None = None,
        *,
        bos: str | None = None,
        eos: str | None = None,
    ) -> list[list[int]]:
        """Turn many texts into ids, on several threads.

        Args:
            texts: A list of texts, or any other iterable of them.
            threads: How many threads to use. None means all cores. The ids do not depend on it.
            bos: A special token to put before each text.
            eos: A special token to put after each text.

        Returns:
            For each text, the ids that `encode` gives. For padded arrays, use `model_input`.

        Raises:
            KotokError: If an argument is not valid. For a bad text, the message gives its index.

        Example:
            >>> tok = kotok.load("mecab+bpe-32k")
            >>> tok.encode_batch(["비가 온다", "눈"], eos="[EOS]")
            [[4320, 295, 15443, 3], [4680, 3]]
        """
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
        """Turn many texts into one NumPy array of ids, which takes less memory than lists.

        Args:
            texts: A list of texts, or any other iterable of them.
            threads: How many threads to use. None means all cores.
            bos: A special token to put before each text.
            eos: A special token to put after each text.

        Returns:
            Two arrays. The first has the ids of all texts, end to end, as uint32. The second has
            the number of ids of each text, as int64.

        Raises:
            KotokError: If an argument is not valid. For a bad text, the message gives its index.

        Example:
            >>> tok = kotok.load("mecab+bpe-32k")
            >>> ids, lengths = tok.encode_flat(["비가 온다", "눈"])
            >>> lengths.tolist()
            [3, 1]
            >>> tok.decode(ids[:3])
            '비가 온다'
        """
        import numpy as np

        check_texts(texts, "encode_flat")
        bos_id, eos_id = self._special_ids(bos, eos)
        ids, lengths = self._codec.encode_flat(texts, thread_count(threads), bos_id, eos_id)
        return np.frombuffer(ids, np.uint32), np.frombuffer(lengths, np.int64)

    def align(self, text: str, *, bos: str | None = None, eos: str | None = None) -> Encoding:
        """Encode a text, and find where in the text each token came from.

        Args:
            text: The text to encode.
            bos: A special token to put before the text. It gets an empty span.
            eos: A special token to put after the text. It gets an empty span.

        Returns:
            An `Encoding`, with the `ids`, `pieces`, `offsets` and `word_ids` of the tokens. The
            offsets index `text` as you passed it, even if the normalizer changed it. The word ids
            index `text.split()`.

        Raises:
            KotokError: In the same cases as `encode`.

        Example:
            >>> encoding = kotok.load("mecab+bpe-32k").align("학교에 간다")
            >>> encoding.pieces
            ['▁학교', '에', '▁간다']
            >>> encoding.offsets
            [(0, 2), (2, 3), (3, 6)]
            >>> encoding.word_ids
            [0, 0, 1]
        """
        if not isinstance(text, str):
            check_text(text)
        try:
            encoding = self._codec.encoding_of(text)
        except UnicodeError:
            check_text(text)
            raise
        if bos is None and eos is None:
            return encoding
        plain = (encoding.ids, encoding.offsets, encoding.word_ids)
        ids, offsets, word_ids = with_special_ids(plain, text, *self._special_ids(bos, eos))
        return Encoding(ids, self._codec.pieces_of(ids), offsets, word_ids)

    def align_flat(
        self,
        texts: Iterable[str],
        threads: int | None = None,
        *,
        bos: str | None = None,
        eos: str | None = None,
    ) -> "FlatEncoding":
        """Find the ids, offsets and word ids of many texts, as NumPy arrays.

        The numbers are those that `align` gives, but arrays take much less time to make than lists.

        Args:
            texts: A list of texts, or any other iterable of them.
            threads: How many threads to use. None means all cores.
            bos: A special token to put before each text. It gets an empty span.
            eos: A special token to put after each text. It gets an empty span.

        Returns:
            A named tuple of four arrays. `ids` and `lengths` are those of `encode_flat`. `offsets`
            has the start and the end of each token in its own text. `word_ids` has the eojeol of
            each token in its own text, or -1 where `align` gives None.

        Raises:
            KotokError: If an argument is not valid. For a bad text, the message gives its index.

        Example:
            >>> tok = kotok.load("mecab+bpe-32k")
            >>> ids, lengths, offsets, word_ids = tok.align_flat(["학교에 간다", "눈"])
            >>> lengths.tolist()
            [3, 1]
            >>> offsets.tolist()
            [[0, 2], [2, 3], [3, 6], [0, 1]]
        """
        check_texts(texts, "align_flat", "align")
        bos_id, eos_id = self._special_ids(bos, eos)
        return self._codec.align_flat(texts, thread_count(threads), bos_id, eos_id)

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
        """Turn texts into padded NumPy arrays for a model, with a row for each text or pair.

        Args:
            texts: A list of texts.
            pairs: A list with a second text for each text, such as the context of a question.
            template: Where the special tokens go, such as `"[CLS] $A [SEP] $B:1 [SEP]:1"`. `$A` is
                the text, `$B` is the second text, and a number after a colon is a token type id.
                By default no special token is added.
            max_length: Longer rows are truncated to this many tokens. The template's special
                tokens count towards the length, and are never removed.
            truncation: Which text of a pair to truncate: `"longest"`, `"first"` or `"second"`.
            truncation_side: Which end of that text to remove: `"right"` or `"left"`.
            overlap: If given, a long text continues in more rows, so no token is dropped. Each
                row repeats this many tokens of the row before. transformers calls this `stride`.
            padding: `"longest"` pads to the longest row, and `"max_length"` pads to `max_length`.
            padding_side: Where the padding goes: `"right"`, or `"left"` for generation.
            pad_token: The special token to pad with. By default it is the tokenizer's pad token,
                or else its end-of-text token, or else its first special token, or else id 0.
            offsets: Whether to keep the span of each token. The methods for labels need them.
            threads: How many threads to use. None means all cores.

        Returns:
            A `ModelInput`, which maps `input_ids` and `attention_mask` to int64 arrays. It also
            has `token_type_ids`, if the template gives a type id other than 0.

        Raises:
            KotokError: If an argument is not valid, or if the text that is not truncated leaves
                too little room for the other text of its pair.

        Example:
            >>> tok = kotok.load("mecab+bpe-32k")
            >>> batch = tok.model_input(["비가 온다", "눈"], template="[CLS] $A [SEP]")
            >>> [tok.id_to_piece(token_id) for token_id in batch.input_ids[1]]
            ['[CLS]', '▁눈', '[SEP]', '[PAD]', '[PAD]']
            >>> batch.attention_mask.tolist()
            [[1, 1, 1, 1, 1], [1, 1, 1, 0, 0]]
        """
        from kotok.model_input.building import Padding, build_batch
        from kotok.model_input.templates import parse_template
        from kotok.model_input.truncation import Truncation

        if template is None:
            template = "$A" if pairs is None else "$A $B:1"
        parts = parse_template(template, self.special_tokens, pair=pairs is not None)
        limit = Truncation(parts, max_length, truncation, truncation_side, overlap)
        pad = Padding(self._vocabulary, max_length, padding, padding_side, pad_token)
        return build_batch(self._codec, texts, pairs, parts, limit, pad, offsets, threads)

    def chunk(self, text: str, max_tokens: int, overlap: int = 0) -> "list[TextChunk]":
        """Split a text into chunks that each fit a token budget, as RAG needs.

        A chunk ends at a paragraph if it can, else at a sentence, else at a word. It never ends
        inside a character, such as an NFD syllable or an emoji sequence.

        Args:
            text: The text to split.
            max_tokens: The most ids that `encode` may give for a chunk. Special tokens are not
                counted, so give 510 for a model that takes 512 and adds `[CLS]` and `[SEP]`.
            overlap: Each chunk starts with the last words of the chunk before, as many as fit in
                this many tokens. It counts towards `max_tokens`, and must be less than that.

        Returns:
            The chunks in order, each with its `text`, and its `start` and `end` in the whole text.
            Only white space is left out, so a blank text has no chunks.

        Raises:
            KotokError: If an argument is not valid, or if one character alone takes more than
                `max_tokens` tokens.

        Example:
            >>> tok = kotok.load("mecab+bpe-32k")
            >>> [chunk.text for chunk in tok.chunk("비가 온다. 우산을 챙겼다.", 6)]
            ['비가 온다.', '우산을 챙겼다.']
        """
        from kotok.chunking.splitting import Splitter

        check_text(text)
        max_tokens = check_whole_number("max_tokens", max_tokens, 1, MAX_BUDGET)
        overlap = check_whole_number("overlap", overlap, 0, max_tokens - 1)
        count = self._codec.slice_counter(text)
        return list(Splitter(text, count, max_tokens, overlap).text_chunks())

    def truncate(self, text: str, max_tokens: int) -> str:
        """Keep as much of the start of a text as fits a token budget.

        The result may end inside a word, but never inside a character. Only the start of a long
        text is encoded.

        Args:
            text: The text to shorten.
            max_tokens: The most ids that `encode` may give for the result. Special tokens are not
                counted.

        Returns:
            The text itself if it fits. Otherwise its start, with no white space at the end. That is
            empty if not even the first character fits.

        Raises:
            KotokError: If an argument is not valid.

        Example:
            >>> kotok.load("mecab+bpe-32k").truncate("학교에서도 만났다", 2)
            '학교에서'
        """
        from kotok.chunking.truncation import truncate

        check_str(text)
        max_tokens = check_whole_number("max_tokens", max_tokens, 0, MAX_BUDGET)
        try:
            return truncate(text, self._codec.slice_counter(text), max_tokens)
        except UnicodeError:
            check_text(text)
            raise

    def decode(self, ids: Iterable[int], *, keep_special: bool = False) -> str:
        """Turn ids back into text.

        Args:
            ids: The ids of one text, as a list, an array or a tensor.
            keep_special: Whether to show special tokens in the text. By default they are skipped.

        Returns:
            The text. Bytes that do not form a whole character become U+FFFD.

        Raises:
            KotokError: If an id is not a whole number, or is out of range.

        Example:
            >>> tok = kotok.load("mecab+bpe-32k")
            >>> ids = tok.encode("비가 온다", eos="[EOS]")
            >>> tok.decode(ids)
            '비가 온다'
            >>> tok.decode(ids, keep_special=True)
            '비가 온다[EOS]'
        """
        return self._codec.decode(checked_ids(ids, self.vocab_size), keep_special)

    def decode_stream(self, *, keep_special: bool = False) -> "DecodeStream":
        """Return a decoder for ids that arrive one by one, as when a model generates text.

        Args:
            keep_special: Whether to show special tokens in the text. By default they are skipped.

        Returns:
            A stream with the methods `push` and `finish`. It never returns half of a syllable.

        Example:
            >>> tok = kotok.load("jamo-500")
            >>> stream = tok.decode_stream()
            >>> [stream.push(token_id) for token_id in tok.encode("꽃 피다")]
            ['', '', '꽃', ' ', '', '피', '']
            >>> stream.finish()
            '다'
        """
        from kotok.streaming.stream import DecodeStream

        return DecodeStream(self, keep_special, *self._stream_decoder(keep_special))

    def id_to_piece(self, token_id: int) -> str:
        """Look up the piece of an id.

        Args:
            token_id: An id from 0 to `vocab_size - 1`.

        Returns:
            The piece or the special token, written as `tokenize` shows it.

        Raises:
            KotokError: If this tokenizer has no such id.

        Example:
            >>> tok = kotok.load("mecab+bpe-32k")
            >>> [tok.id_to_piece(token_id) for token_id in tok.encode("학교에", bos="[CLS]")]
            ['[CLS]', '▁학교', '에']
        """
        return self._codec.piece(checked_id(token_id, self.vocab_size))

    def piece_to_id(self, piece: str) -> int:
        """Look up the id of a piece.

        Args:
            piece: A piece or a special token, written as `tokenize` shows it.

        Returns:
            The id.

        Raises:
            KotokError: If this tokenizer has no such piece. `piece in tokenizer` checks first.

        Example:
            >>> tok = kotok.load("mecab+bpe-32k")
            >>> tok.piece_to_id("[CLS]")
            4
            >>> tok.encode("학교") == [tok.piece_to_id("▁학교")]
            True
        """
        if piece not in self:
            raise KotokError(
                f"{reprlib.repr(piece)} is not a piece of this tokenizer; "
                "use encode for text, or check first with `piece in tokenizer`"
            )
        return self._vocabulary.ids[piece]

    def vocab(self) -> dict[str, int]:
        """Return the whole vocabulary, with the special tokens and the bytes.

        Returns:
            A new dict from each piece, written as `tokenize` shows it, to its id. It is in the
            order of the ids. An id that another library's tokenizer does not use is left out.

        Example:
            >>> vocab = kotok.load("mecab+bpe-8k").vocab()
            >>> len(vocab), vocab["[CLS]"]
            (8000, 4)
        """
        return dict(self._vocabulary.ids)

    def morpheme_parts(self) -> list[tuple[int, ...]]:
        """Find the morphemes in each piece. `kotok.MorphemeEmbedding` ties tokens by them.

        Returns:
            For each id, its morphemes in the order of the text. They are ids of `mecab+bpe-32k`,
            whatever this tokenizer is. Spaces are ignored. A special token or a byte has no
            morphemes. In a piece without Hangul, only a word that is whole in `mecab+bpe-32k`
            counts as one.

        Example:
            >>> tok, morphemes = kotok.load("eojeol+bpe-32k"), kotok.load("mecab+bpe-32k")
            >>> parts = tok.morpheme_parts()[tok.piece_to_id("▁학교에서")]
            >>> [morphemes.id_to_piece(part) for part in parts]
            ['학교', '에서']
        """
        from kotok.tying.morphemes import morpheme_parts

        return morpheme_parts(self)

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
        """Encode a text with BPE dropout or Unigram sampling, for subword regularization.

        Args:
            text: The text to encode.
            seed: The same text and seed give the same ids. The text is mixed into the seed, so
                the number of the epoch is a good seed. By default Python's `random` picks one.
            dropout: For `bpe`, `bbpe` and `morphbpe`, the probability of skipping a merge. The
                default is 0.1.
            alpha: For `unigram`, and for `bpe` after `mecab-nouns` or `sentence`: the power to
                which each segmentation's probability is raised. A lower value gives more variety.
                The default is 0.1.
            bos: A special token to put before the text.
            eos: A special token to put after the text.

        Returns:
            The ids of one random segmentation of the text.

        Raises:
            KotokError: If the model is not one of those above, if the tokenizer is another
                library's, or if an argument is not valid for the model.

        Example:
            >>> tok = kotok.load("mecab+bpe-32k")
            >>> ids = tok.sample("학교에서도 만났다", dropout=0.3, seed=1)
            >>> [tok.id_to_piece(token_id) for token_id in ids]
            ['▁학교', '에서', '도', '▁', '만', '났', '다']
            >>> tok.decode(ids)
            '학교에서도 만났다'
        """

    def nbest(self, text: str, n: int) -> list[list[int]]:
        """Return the most likely segmentations of a text, for a model that samples by `alpha`.

        Args:
            text: The text to encode.
            n: How many segmentations to return, from 1 to 10,000.

        Returns:
            The ids of each segmentation, the most likely first. That one is what `encode` gives.
            If the text has fewer than `n` segmentations, the list has all of them.

        Raises:
            KotokError: If the model is of another kind, if the tokenizer is another library's, or
                if an argument is not valid.

        Example:
            >>> tok = kotok.load("mecab+unigram-32k")
            >>> [[tok.id_to_piece(token_id) for token_id in ids] for ids in tok.nbest("학교", 2)]
            [['▁학교'], ['▁', '학교']]
        """
        raise self._not_own_error("nbest", "use its library")

    def shrink(self, vocab_size: int) -> "Tokenizer":
        """Make a tokenizer with a smaller vocabulary, without training again.

        The result keeps the whole alphabet. So a tokenizer that is trained at a small size needs
        fewer tokens for a text than one that is shrunk to that size.

        Args:
            vocab_size: How many ids to keep.

        Returns:
            A new tokenizer with only the first `vocab_size` ids. Each id keeps its piece.

        Raises:
            KotokError: If the model is `unigram`, if the tokenizer is another library's, or if
                `vocab_size` is too small for the alphabet or larger than the present size.

        Example:
            >>> kotok.load("mecab+bpe-8k").shrink(4000)
            <kotok.Tokenizer mecab+bpe-4k>
        """
        raise self._not_own_error("shrink", "use its library")

    def standalone(self) -> "Tokenizer":
        """Return the standalone form: a tokenizer with the same vocabulary, but no analyzer.

        You can export it to programs that cannot run MeCab. It segments a few words differently
        from its parent, so train your model with the form that you will deploy. `agreement`
        measures the difference.

        Returns:
            The standalone form. A tokenizer that needs no analyzer returns itself.

        Raises:
            KotokError: If the tokenizer is another library's, if it uses `bbpe`, `morphbpe` or
                `jamo-content` with an analyzer, or if its file does not say how often each piece
                was used.

        Example:
            >>> standalone = kotok.load("mecab+bpe-32k").standalone()
            >>> standalone.tokenize("학교에서도 만났다")
            ['▁학교', '에서', '도', '▁만났', '다']
        """
        raise self._not_own_error("a standalone form", "use its own files as they are")

    def agreement(self, texts: "Source", other: "Tokenizer | None" = None) -> "Agreement":
        """Measure how often this tokenizer and another give the same tokens.

        Args:
            texts: A list of texts, a path, or any other corpus.
            other: A tokenizer with the same vocabulary. For the result of `standalone`, the
                default is its parent.

        Returns:
            The share of `tokens` and of `texts` that are the same, and `length`, which is this
            tokenizer's number of tokens divided by that of `other`.

        Raises:
            KotokError: If `other` is missing or has a different vocabulary, if there is no text,
                or if this tokenizer is another library's.

        Example:
            >>> standalone = kotok.load("mecab+bpe-32k").standalone()
            >>> print(standalone.agreement(["학교에서도 만났다", "아이가 밥을 먹는다"]))
            90.9% of tokens and 50.0% of texts are the same, with 1.091 times the tokens
        """
        raise self._not_own_error("agreement", "use `kotok compare`")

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
        trim_offsets: bool = False,
        overwrite: bool = False,
        check: "Source | None" = None,
    ) -> None:
        """Write files that another library can load.

        kotok first loads the export in that library, and checks that it gives the same ids. The
        options from `template` to `trim_offsets` are only for the `transformers` format, but
        `gguf` also takes `chat_template`.

        Args:
            path: A folder for `transformers` and `merges`, or a file for the other formats.
            format: `"transformers"`, `"sentencepiece"`, `"merges"`, `"tiktoken"` or `"gguf"`.
            template: The special tokens around one text, such as `"[CLS] $A [SEP]"`. By default
                no special token is added.
            pair_template: The special tokens around a pair of texts. By default it is `template`,
                then `$B`, then the tokens that end `template`.
            chat_template: Jinja source for `apply_chat_template`. A `gpt` tokenizer with ChatML's
                tokens has a default. A plain folder gets it with `parse_special_tokens`.
            max_length: The most tokens that the model takes. transformers truncates to this
                length with `truncation=True`.
            parse_special_tokens: Whether a `[CLS]` inside a text becomes that special token.
            with_kotok: Whether to write a folder that runs kotok when it is loaded. A tokenizer
                with an analyzer or user words always gets such a folder.
            trim_offsets: Whether a token's span leaves out the space before it, as the
                token-classification and question-answering pipelines expect.
            overwrite: Whether to replace another tokenizer in the folder. A model's files stay.
            check: A corpus to compare the ids on, in addition to the built-in texts.

        Raises:
            KotokError: If the library would give different ids or is not installed, if the
                tokenizer is another library's, or if the files cannot be written.

        Example:
            >>> standalone = kotok.load("mecab+bpe-8k").standalone()
            >>> standalone.export("ko.model", format="sentencepiece")
            >>> kotok.load("ko.model").encode("비가 온다") == standalone.encode("비가 온다")
            True
        """
        from kotok.export import FolderOptions, export

        options = FolderOptions(
            template,
            pair_template,
            chat_template,
            max_length,
            parse_special_tokens,
            with_kotok,
            trim_offsets,
        )
        export(self, path, format, options, overwrite, check)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the tokenizer as one JSON file, which `kotok.load` reads.

        A Hugging Face tokenizer that `kotok.extend` returned is written as a folder instead.

        Args:
            path: The file to write. If saving fails, an existing file stays as it was.

        Raises:
            KotokError: If the file cannot be written, if it is a corpus file or a word list that
                this tokenizer was just trained on, or if the tokenizer is another library's.

        Example:
            >>> kotok.load("mecab+bpe-8k").save("tok.json")
            >>> kotok.load("tok.json")
            <kotok.Tokenizer mecab+bpe-8k>
        """
        raise self._not_own_error("save", "copy its own files instead")

    def __repr__(self) -> str:
        name = escape_controls(self._codec.name)
        if losses := self._codec.losses():
            return f"<kotok.Tokenizer {name}, lossy: {', '.join(losses)}>"
        return f"<kotok.Tokenizer {name}>"

    def _special_ids(self, bos: str | None, eos: str | None) -> tuple[int | None, int | None]:
        return self._vocabulary.special_id(bos), self._vocabulary.special_id(eos)

    def _stream_decoder(self, keep_special: bool) -> "tuple[StreamDecoder, dict[int, str]]":
        """Return a new decoder, and the `whole_texts` of `DecodeStream`."""
        from kotok.streaming.from_window import WindowDecoder

        return WindowDecoder(self, keep_special), {}

    def _not_own_error(self, feature: str, advice: str) -> KotokError:
        """Return the error of a method that only `OwnTokenizer` implements."""
        return KotokError(
            f"{self._codec.name} is another library's tokenizer, and {feature} is only for "
            f"tokenizers that kotok trained; {advice}"
        )


def codec_of(tokenizer: Tokenizer) -> Codec:
    """Return the inside of a tokenizer, for kotok's own code."""
    return tokenizer._codec  # noqa: SLF001


def inputs_of(tokenizer: Tokenizer) -> "list[Input]":
    """Return the files that the tokenizer was made from. Files and pickles do not hold them."""
    return tokenizer._inputs  # noqa: SLF001


def remember_inputs(tokenizer: Tokenizer, inputs: "Iterable[Input]") -> None:
    """Make `save` and `export` refuse to replace these files."""
    inputs_of(tokenizer).extend(item.for_later() for item in inputs)
