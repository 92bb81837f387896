"""kotok's units as regular expressions, in the syntax that tokenizers and tiktoken share."""

from collections.abc import Iterable

from kotok.core.file_format import Parts
from kotok.core.own_codec import unit_rules
from kotok.export.checking import USE_WITH_KOTOK, NotExact
from kotok.pre_tokenizers import Byte, Eojeol, Gpt, GptPhrases, Regex, Syllable
from kotok.pre_tokenizers.phrases import AFTER_SENTENCE
from kotok.text.chunks import CHUNK_CHARS, WHITE_SPACE


def escape(text: Iterable[str]) -> str:
    """Escape `text`, so that it is also safe inside a character class."""
    return "".join(char if char.isalnum() else f"\\x{{{ord(char):X}}}" for char in text)


# In these libraries, \s leaves out U+001C to U+001F, which are white space in Python.
_SPACE_CHARS = r"\s" + escape(char for char in WHITE_SPACE if "\x1c" <= char <= "\x1f")
SPACE, NON_SPACE = f"[{_SPACE_CHARS}]", f"[^{_SPACE_CHARS}]"

# The end of a word, as \b of the regex package finds it. In these libraries, \b differs.
_WORD_END = r"(?![\p{Alphabetic}\p{M}\p{Nd}\p{Pc}\x{200C}\x{200D}])"


def unit_patterns(parts: Parts) -> list[str]:
    """Return patterns that find the units. Each pattern runs inside the matches of the one before.

    The last pattern alone is enough, except for words of more than `CHUNK_CHARS` characters.
    """
    stage = parts.pre_tokenizer
    if type(stage) is Gpt or type(stage) is GptPhrases:
        return [stage.pattern]
    word = f"{NON_SPACE}{{1,{CHUNK_CHARS}}}"
    if type(stage) is Eojeol:
        units = [word]
    elif type(stage) in (Syllable, Byte):
        units = [NON_SPACE]
    elif type(stage) is Regex and stage.pattern in (Regex().pattern, Regex(digits=1).pattern):
        units = [word, stage.pattern.replace(r"\s", _SPACE_CHARS).replace(r"\b", _WORD_END)]
    else:
        raise NotExact(f"the format cannot cut a text as this {stage.name} does; {USE_WITH_KOTOK}")
    return [_or_white_space(unit, parts.layout.folds) for unit in units]


def sentence_patterns(parts: Parts) -> list[str]:
    """Return patterns that cut, in turn, at chunks, at white space, and after sentences."""
    folds = parts.layout.folds
    whole_words = rf"{NON_SPACE}[^\n\r]{{0,{CHUNK_CHARS - 1}}}(?<!{SPACE})(?!{NON_SPACE})"
    chunk = f"(?:{whole_words}|{NON_SPACE}{{{CHUNK_CHARS}}})"
    words = f"{NON_SPACE}+(?: {NON_SPACE}+)*" if unit_rules(parts).spans_spaces else f"{NON_SPACE}+"
    # An empty match before the space or the syllable that starts the next sentence.
    end = rf"(?={AFTER_SENTENCE.pattern}).[^ 가-힣]*\K"
    return [f" ?{chunk}" if folds else chunk, _or_white_space(words, folds), end]


def _or_white_space(unit: str, folds: bool) -> str:
    if folds:
        return f" ?(?:{unit})|(?:(?! {NON_SPACE}){SPACE}){{1,{CHUNK_CHARS}}}"
    return f"{unit}|{SPACE}{{1,{CHUNK_CHARS}}}"
