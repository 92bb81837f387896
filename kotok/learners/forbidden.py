"""The strings that no piece may hold, and the record of them that a tokenizer file keeps."""

import hashlib
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

_HEX_DIGITS = 16


class ForbiddenStrings:
    """Strings in the form that the model sees: normalized, and as jamo if the model sees jamo."""

    def __init__(self, strings: Iterable[str] = ()) -> None:
        self._strings = frozenset(strings)
        # A reviewed table may have thousands of entries. One pattern of them all would be slow.
        self._lengths_by_start: defaultdict[str, set[int]] = defaultdict(set)
        for string in self._strings:
            self._lengths_by_start[string[0]].add(len(string))
        starts = re.escape("".join(self._lengths_by_start))
        self._possible_start = re.compile(f"[{starts}]" if starts else "(?!)")

    def __bool__(self) -> bool:
        return bool(self._strings)

    def occur_in(self, text: str) -> bool:
        return any(self._spans(text))

    def hidden_in(self, text: str) -> str:
        """Return `text` with NUL, which no piece holds, in place of each forbidden string."""
        spans = list(self._spans(text))
        if not spans:
            return text
        chars = list(text)
        for start, end in spans:
            chars[start:end] = "\0" * (end - start)
        return "".join(chars)

    def hashed(self) -> "HashedStrings":
        # The salt is not random, since the same settings must give the same file.
        salt = _hash("", "\0".join(sorted(self._strings)))
        hashes = frozenset(_hash(salt, string) for string in self._strings)
        return HashedStrings(salt, frozenset(map(len, self._strings)), hashes)

    def _spans(self, text: str) -> Iterator[tuple[int, int]]:
        for match in self._possible_start.finditer(text):
            start = match.start()
            for length in self._lengths_by_start[match[0]]:
                if start + length <= len(text) and text[start : start + length] in self._strings:
                    yield start, start + length


@dataclass(frozen=True)
class HashedStrings:
    """Forbidden strings as a file records them: a piece can be checked, but none can be read."""

    salt: str
    lengths: frozenset[int]
    hashes: frozenset[str]

    def occur_in(self, text: str) -> bool:
        return any(
            _hash(self.salt, text[start : start + length]) in self.hashes
            for length in self.lengths
            for start in range(len(text) - length + 1)
        )

    def as_saved(self) -> dict[str, Any]:
        return {"salt": self.salt, "lengths": sorted(self.lengths), "sha256": sorted(self.hashes)}

    @classmethod
    def from_saved(cls, saved: object) -> "HashedStrings":
        """Undo `as_saved`, or raise ValueError."""
        match saved:
            case {"salt": str(salt), "lengths": list(lengths), "sha256": list(hashes)}:
                has_lengths = all(isinstance(length, int) and length > 0 for length in lengths)
                if has_lengths and all(isinstance(one, str) for one in hashes):
                    return cls(salt, frozenset(lengths), frozenset(hashes))
        raise ValueError("not a record of forbidden strings")


def _hash(salt: str, string: str) -> str:
    data = (salt + string).encode()
    return hashlib.sha256(data).hexdigest()[:_HEX_DIGITS]
