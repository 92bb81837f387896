"""Knows which fields of a chat record hold what was said."""

import functools
import re
from collections.abc import Collection

from kotok.corpus.leaves import Keys

# OpenAI's messages, whose content is a string or a list of parts, and ShareGPT's turns.
_MESSAGE = re.compile(r"(?:^|\.)((?:messages|conversations?)\.(?:content|value)(?:\.text)?)$")
_ALPACA = ("system", "history", "instruction", "context", "input", "output", "response")
OPTIONAL_FIELDS = ("system", "context", "input")


def record_keys(keys: Keys) -> Keys | None:
    """Return the keys of the chat record that has this field, or None if it is no chat field."""
    if message := _MESSAGE.search(".".join(keys)):
        return keys[: -len(message[1].split("."))]
    return keys[:-1] if keys and keys[-1] in _ALPACA else None


@functools.lru_cache(maxsize=100)
def opens_chat(name: str) -> bool:
    """Return whether a record with this field is a chat. `input` alone, say, may be anything."""
    return name.rpartition(".")[2] == "instruction" or bool(_MESSAGE.search(name))


def is_chat(names: Collection[str]) -> bool:
    """Return whether a file with these fields is chat data."""
    has_answers = any(name.rpartition(".")[2] in ("output", "response") for name in names)
    return any(map(_MESSAGE.search, names)) or (has_answers and any(map(opens_chat, names)))


def without_part(name: str) -> str:
    """Return the name that a part of a message's content would have as a plain string."""
    return name.removesuffix(".text") if f".{name}".endswith(".content.text") else name
