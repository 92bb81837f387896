"""Encodes what transformers takes, with offsets: text with added tokens, or a list of words."""

import re
import reprlib
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Mapping
from itertools import accumulate
from typing import Any

from kotok._util.texts import check_text
from kotok.core.alignment import Encoding
from kotok.errors import KotokError
from kotok.export.chat import RenderedChat
from kotok.export.folder_options import find_roles
from kotok.text.chunks import WORD
from kotok.tokenizer import Tokenizer

# White space that no piece contains. Put before a text, it stops the first word getting a space.
LEAD_IN = "\x1c"


class AddedTokens:
    """The special tokens, and those from `add_tokens`."""

    def __init__(self, tokens: Mapping[int, Any]) -> None:
        self.tokens = tokens
        self._ids = {token.content: token_id for token_id, token in tokens.items()}
        mask = find_roles(list(self._ids)).get("mask")
        ordinary = [token for token in tokens.values() if not token.special]
        self.inline_tokens = {mask, *(token.content for token in ordinary)}
        """The tokens that stand inside a text. After any other token, a new text starts."""
        self._all_pattern = _pattern_for(tokens.values())
        self._ordinary_pattern = _pattern_for(ordinary)

    def starts_text(self, token: int | str) -> bool:
        """Whether this is an added token, by id or spelling, after which a new text starts."""
        token_id = self._ids.get(token) if isinstance(token, str) else token
        if token_id is None or token_id not in self.tokens:
            return False
        return self.tokens[token_id].content not in self.inline_tokens

    def find(self, text: str, finds_special: bool) -> Iterator[tuple[int, int, int]]:
        """Yield the id, the start and the end of each added token in `text`."""
        pattern = self._all_pattern if finds_special else self._ordinary_pattern
        if pattern is None:
            return
        last_end = 0
        for match in pattern.finditer(text):
            token_id = self._ids[match[0]]
            start, end = match.span()
            while self.tokens[token_id].lstrip and start > last_end and text[start - 1].isspace():
                start -= 1
            while self.tokens[token_id].rstrip and text[end : end + 1].isspace():
                end += 1
            yield token_id, max(start, last_end), end
            last_end = end


def align_text(
    tokenizer: Tokenizer, text: str, added: AddedTokens, finds_special: bool
) -> Encoding:
    """Find the added tokens in `text`, and encode the parts between them with kotok."""
    if isinstance(text, RenderedChat):
        matches = list(added.find(text, finds_special=True))
        text = text.unmasked
    else:
        check_text(text)
        matches = list(added.find(text, finds_special))
    if not matches:
        return tokenizer.align(text)

    whole = Encoding([], [], [], [])
    word_ends = [word.end() for word in WORD.finditer(text)]

    def append(part: Encoding, offset: int) -> None:
        first_word = bisect_right(word_ends, offset)
        whole.ids.extend(part.ids)
        whole.pieces.extend(part.pieces)
        whole.offsets.extend((offset + start, offset + end) for start, end in part.offsets)
        whole.word_ids.extend(None if word is None else first_word + word for word in part.word_ids)

    last_end, continues_text = 0, False
    for token_id, start, end in matches:
        append(_align_part(tokenizer, text[last_end:start], continues_text), last_end)
        piece = added.tokens[token_id].content
        word_id = 0 if piece.strip() else None
        append(Encoding([token_id], [piece], [(0, end - start)], [word_id]), start)
        last_end, continues_text = end, piece in added.inline_tokens
    append(_align_part(tokenizer, text[last_end:], continues_text), last_end)
    return whole


def align_words(
    tokenizer: Tokenizer, words: list[str], added: AddedTokens, finds_special: bool
) -> Encoding:
    """Encode `words` as one sentence. Word ids index `words`, and offsets are within each word."""
    if not isinstance(words, list | tuple):
        raise KotokError(f"is_split_into_words takes a list of words, not {reprlib.repr(words)}")
    for number, word in enumerate(words):
        check_text(word, f"word {number}")
    encoding = align_text(tokenizer, " ".join(words), added, finds_special)
    # The space that joins two words belongs to the second.
    ends = [end - 1 for end in accumulate(len(word) + 1 for word in words)]
    for index, (start, end) in enumerate(encoding.offsets):
        word_id = min(bisect_right(ends, start), len(words) - 1) if end else 0
        length = len(words[word_id])
        origin = ends[word_id] - length
        encoding.word_ids[index] = word_id
        encoding.offsets[index] = (max(start - origin, 0), min(max(end - origin, 0), length))
    return encoding


def _align_part(tokenizer: Tokenizer, text: str, continues_text: bool) -> Encoding:
    if not continues_text:
        return tokenizer.align(text)
    padded = tokenizer.align(LEAD_IN + text)
    skip = sum(start < len(LEAD_IN) for start, _ in padded.offsets)
    offsets = [(start - len(LEAD_IN), end - len(LEAD_IN)) for start, end in padded.offsets[skip:]]
    return Encoding(padded.ids[skip:], padded.pieces[skip:], offsets, padded.word_ids[skip:])


def _pattern_for(tokens: Iterable[Any]) -> re.Pattern[str] | None:
    choices = []
    for token in sorted(tokens, key=lambda token: -len(token.content)):
        escaped = re.escape(token.content)
        choices.append(rf"(?<!\w){escaped}(?!\w)" if token.single_word else escaped)
    return re.compile("|".join(choices)) if choices else None
