"""Asks a base's own normalizer and pre-tokenizer what they do to Hangul."""

import json
from typing import Any

from kotok._util.extras import require
from kotok.training.llm.merges import with_merges
from kotok.training.llm.spelling import HANGUL_RUN, Spelling, hangul_letters

# Some bases add a space before the first word. A digit before the text takes that space instead.
_LEAD_IN = "0"


class TextStages:
    """The stages that run before the merges. No merge can cross the cuts that they make."""

    def __init__(self, document: dict[str, Any], spelling: Spelling) -> None:
        library = require("tokenizers", "extending a Hugging Face tokenizer")
        only_stages = with_merges(document, {}, [])
        only_stages.update(added_tokens=[], post_processor=None)
        self._backend = library.Tokenizer.from_str(json.dumps(only_stages))
        self._spelling = spelling
        # tokenizers cuts added tokens out of a text first. Only these can be in a run of Hangul.
        added_tokens = (token["content"] for token in document["added_tokens"])
        self._added_tokens = [token for token in added_tokens if HANGUL_RUN.search(token)]

    def keeps_whole(self, text: str) -> bool:
        """Whether `text` reaches the merges unchanged, and inside one unit."""
        if any(token in text for token in self._added_tokens):
            return False
        return self._units(text)[-1].endswith(text.encode())

    def changed_letters(self) -> dict[int, str]:
        """Return a table for `str.translate`, with each letter that the normalizer changes."""
        changed = {}
        for letter in hangul_letters():
            normalized = b"".join(self._units(letter)).decode(errors="replace")
            if not normalized.endswith(letter):
                changed[ord(letter)] = normalized.partition(_LEAD_IN)[2]
        return changed

    def _units(self, text: str) -> list[bytes]:
        normalizer, pre_tokenizer = self._backend.normalizer, self._backend.pre_tokenizer
        text = _LEAD_IN + text
        if normalizer is not None:
            text = normalizer.normalize_str(text)
        if pre_tokenizer is None:
            return [self._spelling.bytes_of(text)]
        return [self._spelling.bytes_of(unit) for unit, _ in pre_tokenizer.pre_tokenize_str(text)]
