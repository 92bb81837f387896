"""Tells a chat template's own special tokens from those that were typed in a message.

Before the template runs, a typed one gets a lone surrogate in place of its first character. No
valid text has one, and every position stays as it was.
"""

import dataclasses
import re
from collections.abc import Iterable, Mapping
from typing import Any

from kotok._util.texts import check_text

_FIRST_SURROGATE = 0xD800


class RenderedChat(str):
    """Special tokens are to be found in the string itself, and the rest read from `unmasked`."""

    unmasked: str


class Mask:
    def __init__(self, special_tokens: Iterable[str]) -> None:
        self._tokens = tuple(special_tokens)
        firsts = sorted({token[0] for token in self._tokens})
        self._originals = dict(enumerate(firsts, _FIRST_SURROGATE))
        self._stand_ins = {char: chr(code) for code, char in self._originals.items()}
        self._first = re.compile("|".join(map(re.escape, firsts)) or "(?!)")
        # A template may strip two strings and join them, so one may not end in half a token.
        self._halves = {token[:size] for token in self._tokens for size in range(1, len(token))}
        self._longest = max(map(len, self._tokens), default=0)

    def hide(self, value: Any) -> Any:
        """Return a copy of messages, tools or documents in which no string has a special token."""
        if isinstance(value, str):
            return self._hide_in_text(value)
        if isinstance(value, Mapping):
            return {self.hide(key): self.hide(item) for key, item in value.items()}
        if isinstance(value, list | tuple):
            return list(map(self.hide, value))
        if dataclasses.is_dataclass(value) and not isinstance(value, type):
            return self.hide({x.name: getattr(value, x.name) for x in dataclasses.fields(value)})
        if hasattr(value, "model_dump"):  # a message of pydantic
            return self.hide(value.model_dump())
        return self.hide(value.messages) if hasattr(value, "messages") else value

    def rendered(self, masked: str) -> RenderedChat:
        chat = RenderedChat(masked)
        chat.unmasked = masked.translate(self._originals)
        return chat

    def _hide_in_text(self, text: str) -> str:
        check_text(text, "a message")
        end = len(text.rstrip())

        def replacement(first: re.Match[str]) -> str:
            at = first.start()
            is_half = end - at < self._longest and text[at:end] in self._halves
            is_typed = is_half or text.startswith(self._tokens, at)
            return self._stand_ins[first[0]] if is_typed else first[0]

        return self._first.sub(replacement, text)
