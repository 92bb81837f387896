"""Stands in for a `tokenizers.Tokenizer`: kotok makes the tokens, and tokenizers does the rest."""

import json
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import groupby
from typing import Any

from kotok._util.extras import require
from kotok.core.alignment import Encoding
from kotok.errors import KotokError
from kotok.export.inputs import LEAD_IN, AddedTokens, align_text, align_words
from kotok.tokenizer import Tokenizer, codec_of

tokenizers = require("tokenizers", "an exported tokenizer")

# No piece is spelled so. A copy of the vocabulary that runs without kotok therefore fails.
_NO_UNKNOWN_TOKEN = "this vocabulary needs kotok"

_PADDING_SETTINGS = ("direction", "pad_id", "pad_type_id", "pad_token")
_SAVED = ("added_tokens", "post_processor")
_SHARED = frozenset(
    {
        *("get_vocab", "get_vocab_size", "get_added_tokens_decoder", "token_to_id", "id_to_token"),
        *("truncation", "enable_truncation", "no_truncation", "padding", "enable_padding"),
        *("no_padding", "post_processor", "post_process", "num_special_tokens_to_add"),
        *("model", "normalizer", "pre_tokenizer", "decoder"),
    }
)


class Backend:
    """Pickles name this class, so it must stay here."""

    def __init__(self, tokenizer: Tokenizer, saved: str) -> None:
        """`saved` is what `additions` returned."""
        self.tokenizer = tokenizer
        self.encode_special_tokens = True
        model = {
            "type": "WordLevel",
            "vocab": codec_of(tokenizer).vocabulary.ids,
            "unk_token": _NO_UNKNOWN_TOKEN,
        }
        definition = {"version": "1.0", **json.loads(saved), "model": model}
        self._library = tokenizers.Tokenizer.from_str(json.dumps(definition))

    def additions(self) -> str:
        """Return the added tokens and the templates, as JSON."""
        document = json.loads(self._library.to_str())
        return json.dumps({key: document[key] for key in _SAVED}, ensure_ascii=False, indent=2)

    def __reduce__(self) -> tuple[Any, ...]:
        # transformers sets padding and truncation at each call. Leaving them out keeps the
        # fingerprint that `datasets` caches by.
        return Backend, (self.tokenizer, self.additions())

    def __getattr__(self, name: str) -> Any:
        if name not in _SHARED:
            raise AttributeError(
                f"a tokenizer that runs kotok has no {name}, since tokenizers alone would give "
                "other ids; export its standalone form to get a plain tokenizer"
            )
        return getattr(self._library, name)

    def __setattr__(self, name: str, value: Any) -> None:
        if name == "post_processor":
            self._library.post_processor = value
        elif name in _SHARED:
            raise KotokError(f"kotok decides the {name} of this tokenizer; train another instead")
        else:
            super().__setattr__(name, value)

    def add_tokens(self, tokens: Sequence[Any]) -> int:
        vars(self).pop("_added", None)
        return int(self._library.add_tokens(tokens))

    def add_special_tokens(self, tokens: Sequence[Any]) -> int:
        vars(self).pop("_added", None)
        return int(self._library.add_special_tokens(tokens))

    def encode(
        self,
        sequence: Any,
        pair: Any = None,
        is_pretokenized: bool = False,
        add_special_tokens: bool = True,
    ) -> Any:
        first = _for_library(self._align(sequence, is_pretokenized), 0)
        second = None if pair is None else _for_library(self._align(pair, is_pretokenized), 1)
        return self._library.post_process(first, second, add_special_tokens)

    def encode_batch(
        self, inputs: Iterable[Any], is_pretokenized: bool = False, add_special_tokens: bool = True
    ) -> list[Any]:
        encodings = []
        for given in inputs:
            is_pair = isinstance(given, list | tuple) and len(given) == 2
            is_pair = is_pair and not (is_pretokenized and isinstance(given[0], str))
            first, second = given if is_pair else (given, None)
            encodings.append(self.encode(first, second, is_pretokenized, add_special_tokens))
        if (padding := self._library.padding) and encodings:
            # Each is padded as if it were alone, so the longest has the length for all.
            settings = {key: padding[key] for key in _PADDING_SETTINGS}
            length = padding["length"] or max(map(len, encodings))
            for encoding in encodings:
                encoding.pad(length, **settings)
        return encodings

    def decode(self, ids: Iterable[int], skip_special_tokens: bool = True) -> str:
        size, added = self.tokenizer.vocab_size, self._added
        ids = [int(token_id) for token_id in ids]
        if skip_special_tokens:
            ids = [i for i in ids if not (i in added.tokens and added.tokens[i].special)]
        # As in tokenizers, an id past the vocabulary is nothing: models often have spare rows.
        ids = [i for i in ids if i < size or i in added.tokens]
        return self.spell([added.tokens[i].content if i >= size else i for i in ids])

    def spell(self, parts: Sequence[int | str]) -> str:
        """Join kotok's ids and plain strings. Only ids at the very start lose their space."""
        spelled: list[str] = []
        for is_text, group in groupby(parts, lambda part: isinstance(part, str)):
            run: list[Any] = list(group)
            lead_in = self.tokenizer.encode(LEAD_IN) if spelled else []
            if is_text:
                spelled += run
            else:
                skip = len(self.tokenizer.decode(lead_in, keep_special=True))
                spelled.append(self.tokenizer.decode(lead_in + run, keep_special=True)[skip:])
        return "".join(spelled)

    def decode_batch(
        self, sequences: Iterable[Iterable[int]], skip_special_tokens: bool = True
    ) -> list[str]:
        return [self.decode(ids, skip_special_tokens) for ids in sequences]

    @cached_property
    def _added(self) -> AddedTokens:
        return AddedTokens(self._library.get_added_tokens_decoder())

    def _align(self, given: Any, is_words: bool) -> Encoding:
        align = align_words if is_words else align_text
        return align(self.tokenizer, given, self._added, not self.encode_special_tokens)


def _for_library(encoding: Encoding, type_id: int) -> Any:
    # Its pickled state is the only way to give an Encoding offsets and word ids of one's own.
    size = len(encoding)
    state = {
        "ids": encoding.ids,
        "tokens": encoding.pieces,
        "offsets": encoding.offsets,
        "words": encoding.word_ids,
        "type_ids": [type_id] * size,
        "special_tokens_mask": [0] * size,
        "attention_mask": [1] * size,
        "overflowing": [],
        "sequence_ranges": {},
    }
    made = tokenizers.Encoding()
    made.__setstate__(json.dumps(state).encode())
    return made
