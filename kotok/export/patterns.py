"""kotok's units as regular expressions, in the syntax that tokenizers and tiktoken share."""

from collections.abc import Iterable

from kotok.core.file_format import Parts
from kotok.core.own_codec import unit_rules
from kotok.export.checking import NotExact
from kotok.pre_tokenizers import Byte, Eojeol, Regex, Syllable
from kotok.pre_tokenizers.phrases import AFTER_SENTENCE
from kotok.text.chunks import CHUNK_CHARS, WHITE_SPACE

WITH_KOTOK = "export it for transformers with with_kotok=True (--with-kotok)"


def literal(text: Iterable[str]) -> str:
    """Escape `text`, for use in a character class too."""
    return "".join(char if char.isalnum() else f"\\x{{{ord(char):X}}}" for char in text)


def any_of(texts: Iterable[str]) -> str:
    return f"(?:{'|'.join(map(literal, texts))})"


# The libraries' \s leaves out U+001C to U+001F.
_WHITE_CHARS = r"\s" + literal(char for char in WHITE_SPACE if "\x1c" <= char <= "\x1f")
WHITE, INK = f"[{_WHITE_CHARS}]", f"[^{_WHITE_CHARS}]"

# What ends a word for the regex package. The libraries' \b differs from it.
_WORD_END = r"(?![\p{Alphabetic}\p{M}\p{Nd}\p{Pc}\x{200C}\x{200D}])"


def unit_patterns(parts: Parts) -> list[str]:
    """Return patterns whose matches, each found inside those of the one before, are the units.

    The last is enough, but for words of more than `CHUNK_CHARS` characters.
    """
    stage = parts.pre_tokenizer
    word = f"{INK}{{1,{CHUNK_CHARS}}}"
    if type(stage) is Eojeol:
        units = [word]
    elif type(stage) in (Syllable, Byte):
        units = [INK]
    elif type(stage) is Regex and stage.pattern in (Regex().pattern, Regex(digits=1).pattern):
        units = [word, stage.pattern.replace(r"\s", _WHITE_CHARS).replace(r"\b", _WORD_END)]
    else:
        raise NotExact(f"the format cannot cut a text as this {stage.name} does; {WITH_KOTOK}")
    return [_with_gaps(unit, parts.layout.folds) for unit in units]


def sentence_patterns(parts: Parts) -> list[str]:
    """Return patterns that cut, in turn, at chunks, at white space, and after sentences."""
    folds = parts.layout.folds
    chunk = rf"{INK}[^\n\r]{{0,{CHUNK_CHARS - 1}}}(?<!{WHITE})(?!{INK})|{INK}{{{CHUNK_CHARS}}}"
    words = f"{INK}+(?: {INK}+)*" if unit_rules(parts).spans_spaces else f"{INK}+"
    # An empty match before the space or the syllable that starts the next sentence.
    end = rf"(?={AFTER_SENTENCE.pattern}).[^ 가-힣]*\K"
    return [f"{' ?' * folds}(?:{chunk})", _with_gaps(words, folds), end]


def _with_gaps(unit: str, folds: bool) -> str:
    if folds:
        return f" ?(?:{unit})|(?:(?! {INK}){WHITE}){{1,{CHUNK_CHARS}}}"
    return f"{unit}|{WHITE}{{1,{CHUNK_CHARS}}}"
