"""The split patterns of LLM tokenizers. cpp/split_pattern.h is their twin."""

import functools
import re
from collections.abc import Iterable
from typing import ClassVar

from kotok.pre_tokenizers.base import PreTokenizer
from kotok.text import unicode_classes

_TABLES = {
    r"\p{L}": unicode_classes.LETTERS,
    r"\p{M}": unicode_classes.COMBINING_MARKS,
    r"\p{N}": unicode_classes.NUMBERS,
    r"\s": unicode_classes.SPACES,
}


class Gpt(PreTokenizer):
    r"""`gpt`: Qwen2's split pattern. A token stays inside a word, and each digit is a token.

    The pattern sees the whole text, as it does in tokenizers, tiktoken and llama.cpp. So it also
    decides about white space, and no space is put before a text.

    Attributes:
        pattern: The regular expression. Each match is a unit.

    Example:
        >>> kotok.pre_tokenizers.Gpt().cuts("봄이 왔다.\n12")  # 봄이| 왔다|.\n|1|2
        [0, 2, 5, 7, 8]
    """

    name = "gpt"
    needs_analyzer = False
    pattern: ClassVar[str] = (
        r"(?i:'s|'t|'re|'ve|'m|'ll|'d)|[^\r\n\p{L}\p{N}]?\p{L}+|\p{N}"
        r"| ?[^\s\p{L}\p{N}]+[\r\n]*|\s*[\r\n]+|\s+(?!\S)|\s+"
    )

    def cuts(self, chunk: str) -> Iterable[int]:
        return [match.start() for match in _compile(self.pattern).finditer(chunk)]


class GptPhrases(Gpt):
    r"""`gpt-phrases`: K-EXAONE's split pattern. It is like `gpt`, but letters may span spaces.

    With `morphbpe`, a token may hold several words.

    Example:
        >>> kotok.pre_tokenizers.GptPhrases().cuts("봄이 왔다.\n12")  # 봄이 왔다|.\n|1|2
        [0, 5, 7, 8]
    """

    name = "gpt-phrases"
    pattern = (
        r"(?i:'s|'t|'re|'ve|'m|'ll|'d)|[^\r\n\p{L}\p{N}]?(?:\p{L}\p{M}*(?: \p{L}\p{M}*)*)+|\p{N}"
        r"| ?[^\s\p{L}\p{N}]+[\r\n/]?|\s*[\r\n]|\s+(?!\S)|\s+"
    )


@functools.cache
def _compile(pattern: str) -> re.Pattern[str]:
    """Compile a pattern with kotok's own tables in place of its Unicode classes."""

    def in_brackets(match: re.Match[str]) -> str:
        return match[0] if match[0].startswith("[") else f"[{match[0]}]"

    pattern = re.sub(r"\[.*?\]|\\p\{.\}|\\s", in_brackets, pattern.replace(r"\S", r"[^\s]"))
    for name, table in _TABLES.items():
        ranges = unicode_classes.ranges(table)
        pattern = pattern.replace(name, "".join(f"{chr(low)}-{chr(high)}" for low, high in ranges))
    return re.compile(pattern)
