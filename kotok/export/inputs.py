"""Aligns what transformers takes: a text with added tokens in it, or a list of words."""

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
from kotok.export.folder_options import roles
from kotok.text.chunks import WORD
from kotok.tokenizer import Tokenizer

# White space that no piece holds. Before a text, it takes the space that a first word would get.
LEAD_IN = "\x1c"


class AddedTokens:
    """The special tokens, and those from `add_tokens`."""

    def __init__(self, tokens: Mapping[int, Any]) -> None:
        self.tokens = tokens
        self._ids = {token.content: token_id for token_id, token in tokens.items()}
        mask = roles(list(self._ids)).get("mask")
        self.inside_text = {i for i, x in tokens.items() if x.content == mask or not x.special}
        self._all = _pattern(tokens.values())
        self._ordinary = _pattern(token for token in tokens.values() if not token.special)

    def find(self, text: str, special_too: bool) -> Iterator[tuple[int, int, int]]:
        """Yield the id, start and end of each in `text`."""
        pattern = self._all if special_too else self._ordinary
        done = 0
        for found in pattern.finditer(text) if pattern else ():
            token_id, (start, end) = self._ids[found[0]], found.span()
            while self.tokens[token_id].lstrip and start > done and text[start - 1].isspace():
                start -= 1
            while self.tokens[token_id].rstrip and text[end : end + 1].isspace():
                end += 1
            yield token_id, max(start, done), end
            done = end


def align_text(
    tokenizer: Tokenizer, text: str, added: AddedTokens, finds_special: bool
) -> Encoding:
    """After a special token a new text starts. After a mask or an added word, the text goes on."""
    if isinstance(text, RenderedChat):
        found, text = list(added.find(text, True)), text.unmasked
    else:
        check_text(text)
        found = list(added.find(text, finds_special))
    if not found:
        return tokenizer.align(text)

    whole = Encoding([], [], [], [])
    word_ends = [word.end() for word in WORD.finditer(text)]

    def append(part: Encoding, at: int) -> None:
        first_word = bisect_right(word_ends, at)
        whole.ids.extend(part.ids)
        whole.pieces.extend(part.pieces)
        whole.offsets.extend((at + start, at + end) for start, end in part.offsets)
        whole.word_ids.extend(None if x is None else first_word + x for x in part.word_ids)

    done, goes_on = 0, False
    for token_id, start, end in found:
        append(_align_part(tokenizer, text[done:start], goes_on), done)
        piece = added.tokens[token_id].content
        append(
            Encoding([token_id], [piece], [(0, end - start)], [0 if piece.strip() else None]), start
        )
        done, goes_on = end, token_id in added.inside_text
    append(_align_part(tokenizer, text[done:], goes_on), done)
    return whole


def align_words(
    tokenizer: Tokenizer, words: list[str], added: AddedTokens, finds_special: bool
) -> Encoding:
    """Encode the sentence that `words` make. Word ids count them, and offsets lie inside them."""
    if not isinstance(words, list | tuple):
        raise KotokError(f"is_split_into_words takes a list of words, not {reprlib.repr(words)}")
    for number, word in enumerate(words):
        check_text(word, f"word {number}")
    encoding = align_text(tokenizer, " ".join(words), added, finds_special)
    # The space that joins two words belongs to the second.
    ends = [end - 1 for end in accumulate(len(word) + 1 for word in words)]
    for at, (start, end) in enumerate(encoding.offsets):
        number = min(bisect_right(ends, start), len(words) - 1) if end else 0
        size = len(words[number])
        origin = ends[number] - size
        encoding.word_ids[at] = number
        encoding.offsets[at] = (max(start - origin, 0), min(max(end - origin, 0), size))
    return encoding


def _align_part(tokenizer: Tokenizer, text: str, goes_on: bool) -> Encoding:
    if not goes_on:
        return tokenizer.align(text)
    padded = tokenizer.align(LEAD_IN + text)
    skip = sum(start < len(LEAD_IN) for start, _ in padded.offsets)
    offsets = [(start - len(LEAD_IN), end - len(LEAD_IN)) for start, end in padded.offsets[skip:]]
    return Encoding(padded.ids[skip:], padded.pieces[skip:], offsets, padded.word_ids[skip:])


def _pattern(tokens: Iterable[Any]) -> re.Pattern[str] | None:
    choices = [
        rf"(?<!\w){re.escape(token.content)}(?!\w)"
        if token.single_word
        else re.escape(token.content)
        for token in sorted(tokens, key=lambda token: -len(token.content))
    ]
    return re.compile("|".join(choices)) if choices else None
