"""Acts as a `tokenizers.Tokenizer`: kotok makes the tokens, and tokenizers does the rest."""

import json
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import groupby
from typing import Any

from kotok._util.extras import require
from kotok.core.alignment import Encoding
from kotok.errors import KotokError
from kotok.export.added_tokens import LEAD_IN, AddedTokens, align_text, align_words
from kotok.export.chat import RenderedChat
from kotok.export.library_encoding import library_encoding
from kotok.tokenizer import Tokenizer, codec_of

tokenizers = require("tokenizers", "an exported tokenizer")

# The attributes that are passed on to tokenizers, since they do not encode or decode text.
_SHARED = {"get_vocab", "get_vocab_size", "get_added_tokens_decoder", "token_to_id", "id_to_token"}
_SHARED |= {"truncation", "enable_truncation", "no_truncation"}
_SHARED |= {"padding", "enable_padding", "no_padding"}
_SHARED |= {"post_processor", "post_process", "num_special_tokens_to_add"}
_SHARED |= {"model", "normalizer", "pre_tokenizer", "decoder"}

# kotok's own settings in the saved JSON. Folders from before a setting existed have it off.
_SETTINGS = ("trim_offsets", "drops_added_spaces")


class Backend:
    """The `backend_tokenizer` of a `KotokTokenizer`. Pickles name it, so it must stay here.

    tokenizers keeps the added tokens, and applies the templates, truncation and padding.
    """

    def __init__(self, tokenizer: Tokenizer, saved: str) -> None:
        """`saved` is what `additions` returned."""
        self.tokenizer = tokenizer
        self.encode_special_tokens = True
        # No piece is named like this unknown token, so the vocabulary fails if run without kotok.
        vocab = codec_of(tokenizer).vocabulary.ids
        model = {"type": "WordLevel", "vocab": vocab, "unk_token": "this vocabulary needs kotok"}
        definition = {"version": "1.0", **json.loads(saved), "model": model}
        self._settings = {key: definition.pop(key) for key in _SETTINGS if key in definition}
        self._library = tokenizers.Tokenizer.from_str(json.dumps(definition))

    def additions(self) -> str:
        """Return the added tokens, the templates and the settings, as JSON."""
        document = json.loads(self._library.to_str())
        saved = {key: document[key] for key in ("added_tokens", "post_processor")}
        return json.dumps(saved | self._settings, ensure_ascii=False, indent=2)

    def __reduce__(self) -> tuple[Any, ...]:
        # transformers sets padding and truncation at each call. They are left out, so that the
        # fingerprint that `datasets` uses for its cache does not change.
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
            raise KotokError(f"the {name} of this tokenizer cannot be changed; train a new one")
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
        first = self._encode_one(sequence, is_pretokenized, type_id=0)
        second = None if pair is None else self._encode_one(pair, is_pretokenized, type_id=1)
        return self._library.post_process(first, second, add_special_tokens)

    def encode_batch(
        self, inputs: Iterable[Any], is_pretokenized: bool = False, add_special_tokens: bool = True
    ) -> list[Any]:
        encodings = []
        for item in inputs:
            has_two_parts = isinstance(item, list | tuple) and len(item) == 2
            is_two_words = has_two_parts and is_pretokenized and isinstance(item[0], str)
            first, second = item if has_two_parts and not is_two_words else (item, None)
            encodings.append(self.encode(first, second, is_pretokenized, add_special_tokens))
        if (padding := self._library.padding) and encodings:
            # Each encoding was padded as if it were alone, so the longest has the right length.
            keys = ("direction", "pad_id", "pad_type_id", "pad_token")
            settings = {key: padding[key] for key in keys}
            length = padding["length"] or max(map(len, encodings))
            for encoding in encodings:
                encoding.pad(length, **settings)
        return encodings

    def decode(self, ids: Iterable[int], skip_special_tokens: bool = True) -> str:
        size, added = self.tokenizer.vocab_size, self._added.tokens
        ids = [int(token_id) for token_id in ids]
        if skip_special_tokens:
            ids = [i for i in ids if not (i in added and added[i].special)]
        # As in tokenizers, an id past the vocabulary is skipped: models often have spare rows.
        ids = [i for i in ids if i < size or i in added]
        return self.spell([i if i < size else added[i].content for i in ids])

    def spell(self, parts: Sequence[int | str]) -> str:
        """Decode a mix of ids and plain strings, without the spaces that encoding added."""
        if not self._settings.get("drops_added_spaces"):
            return self._spell_text(parts)
        texts: list[list[int | str]] = [[]]
        for part in parts:
            texts[-1].append(part)
            if self._added.starts_text(part):
                texts.append([])
        return "".join(map(self._spell_text, texts))

    def _spell_text(self, parts: Sequence[int | str]) -> str:
        """Only an id at the very start loses its space."""
        texts: list[str] = []
        for is_text, group in groupby(parts, lambda part: isinstance(part, str)):
            run: list[Any] = list(group)
            if is_text:
                texts += run
            else:
                lead_in = self.tokenizer.encode(LEAD_IN) if texts else []
                start = len(self.tokenizer.decode(lead_in, keep_special=True))
                texts.append(self.tokenizer.decode(lead_in + run, keep_special=True)[start:])
        return "".join(texts)

    def decode_batch(
        self, sequences: Iterable[Iterable[int]], skip_special_tokens: bool = True
    ) -> list[str]:
        return [self.decode(ids, skip_special_tokens) for ids in sequences]

    @cached_property
    def _added(self) -> AddedTokens:
        return AddedTokens(self._library.get_added_tokens_decoder())

    def _encode_one(self, sequence: Any, is_words: bool, type_id: int) -> Any:
        align = align_words if is_words else align_text
        aligned = align(self.tokenizer, sequence, self._added, not self.encode_special_tokens)
        # transformers finds the assistant's tokens in a chat by offsets, which must leave no gap.
        if self._settings.get("trim_offsets") and not isinstance(sequence, RenderedChat):
            _trim_offsets(aligned, sequence, is_words)
        return library_encoding(aligned, type_id)


def _trim_offsets(aligned: Encoding, sequence: Any, is_words: bool) -> None:
    """Take the white space off both ends of each span. A span of only white space gets empty."""
    for index, (start, end) in enumerate(aligned.offsets):
        text = sequence[aligned.word_ids[index]] if is_words else sequence
        trimmed_start = end - len(text[start:end].lstrip())
        aligned.offsets[index] = (trimmed_start, trimmed_start + len(text[start:end].strip()))
