"""Separates a chat template's own special tokens from those that were typed in a message.

Before the template runs, the first character of each typed token is replaced with a lone surrogate.
No valid text has a lone surrogate, and every position stays the same.
"""

import dataclasses
import re
from collections.abc import Iterable, Mapping
from typing import Any

from kotok._util.texts import check_text


class RenderedChat(str):
    """A template's output, with typed special tokens masked. `unmasked` is the original text."""

    unmasked: str


class ChatMask:
    """Hides the special tokens in messages, and restores them as text after the template ran."""

    def __init__(self, special_tokens: Iterable[str]) -> None:
        self._tokens = tuple(special_tokens)
        first_chars = sorted({token[0] for token in self._tokens})
        self._originals = dict(enumerate(first_chars, 0xD800))  # the surrogates start here
        self._surrogates = {char: chr(code) for code, char in self._originals.items()}
        self._first_char = re.compile("|".join(map(re.escape, first_chars)) or "(?!)")
        # A template may strip two strings and join them, so also hide a partial token at the end.
        self._prefixes = {token[:size] for token in self._tokens for size in range(1, len(token))}
        self._max_length = max(map(len, self._tokens), default=0)

    def hide(self, value: Any) -> Any:
        """Return a copy of messages, tools or documents in which no string has a special token."""
        if isinstance(value, str):
            return self._hide_in_text(value)
        if isinstance(value, Mapping):
            return {self.hide(key): self.hide(item) for key, item in value.items()}
        if isinstance(value, list | tuple):
            return list(map(self.hide, value))
        if dataclasses.is_dataclass(value) and not isinstance(value, type):
            fields = dataclasses.fields(value)
            return self.hide({field.name: getattr(value, field.name) for field in fields})
        if hasattr(value, "model_dump"):  # a pydantic model
            return self.hide(value.model_dump())
        return self.hide(value.messages) if hasattr(value, "messages") else value

    def wrap(self, masked: str) -> RenderedChat:
        chat = RenderedChat(masked)
        chat.unmasked = masked.translate(self._originals)
        return chat

    def _hide_in_text(self, text: str) -> str:
        check_text(text, "a message")
        end = len(text.rstrip())

        def replace_if_typed(match: re.Match[str]) -> str:
            start = match.start()
            is_partial = end - start < self._max_length and text[start:end] in self._prefixes
            is_typed = is_partial or text.startswith(self._tokens, start)
            return self._surrogates[match[0]] if is_typed else match[0]

        return self._first_char.sub(replace_if_typed, text)
