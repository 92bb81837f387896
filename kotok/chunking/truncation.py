"""Keeps the start of a text, up to a token budget."""

from kotok.chunking.breaks import Breaks
from kotok.chunking.measuring import CountTokens, Ruler


def truncate(text: str, count_tokens: CountTokens, max_tokens: int) -> str:
    ruler, breaks = Ruler(text, count_tokens), Breaks(text)
    horizon = ruler.horizon(0, max_tokens)
    if ruler.count(0, horizon) <= max_tokens:
        return text
    # Whole words come first, because a part of a word may take more tokens than all of it.
    word_ends = breaks.word_ends(0, horizon)
    end = ruler.last_end(0, word_ends, horizon, max_tokens) or 0
    next_word_end = next((word_end for word_end in word_ends if word_end > end), horizon)
    character_ends = breaks.character_ends(end, next_word_end)
    return text[: ruler.last_end(0, character_ends, next_word_end, max_tokens) or end]
