"""Checks the `user_words` argument: words, words with tags and parts, or the paths of lists."""

import os
import reprlib
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from pathlib import Path

from kotok._util.arguments import list_or_path
from kotok.errors import KotokError
from kotok.user_words import entries
from kotok.user_words.entries import MAX_WORDS, UserWords, WordEntry, WordParts
from kotok.user_words.word_lists import read_entries

_GivenWord = str | tuple[str, str] | tuple[str, str, Sequence[str]] | os.PathLike[str]
GivenWords = str | os.PathLike[str] | Iterable[_GivenWord]


def checked_words(
    user_words: GivenWords | None, normalize: Callable[[str], str], reserved: Iterable[str]
) -> UserWords:
    """No word may be in `reserved`. A word that is given twice keeps its first tag."""
    words: dict[str, str] = {}
    reserved_set = set(reserved)
    for entry, word, tag in _checked_entries(user_words, normalize):
        if word in reserved_set:
            raise KotokError(f"{entry.where}: {word!r} is a special token or a byte; remove it")
        words.setdefault(word, tag)
    return dict(sorted(words.items()))


def checked_words_and_parts(user_words: GivenWords) -> tuple[UserWords, WordParts]:
    """A word that is given twice keeps its first tag, and the first parts that it is given."""
    words: dict[str, str] = {}
    parts: dict[str, tuple[str, ...]] = {}
    for entry, word, tag in _checked_entries(user_words, str):
        words.setdefault(word, tag)
        if (entry.parts != () or " " in word) and (found := entries.checked_parts(entry, word)):
            parts.setdefault(word, found)
    return dict(sorted(words.items())), parts


def _checked_entries(
    user_words: GivenWords | None, normalize: Callable[[str], str]
) -> Iterator[tuple[WordEntry, str, str]]:
    for number, entry in enumerate(_given_entries(() if user_words is None else user_words)):
        if number == MAX_WORDS:
            raise entries.too_many_words(entry.where)
        yield entry, *entries.checked_entry(entry, normalize)


def _given_entries(source: object) -> Iterator[WordEntry]:
    source = list_or_path("user_words", source, "words", "user words")
    for index, item in enumerate(source.items() if isinstance(source, Mapping) else source):
        where = f"the user word at index {index}"
        if isinstance(item, os.PathLike):
            yield from read_entries(Path(item))
        elif isinstance(item, tuple) and hasattr(item, "tokens_saved"):  # from propose_terms
            yield WordEntry(where, item[0])
        elif isinstance(item, tuple | list):
            if not 1 <= len(item) <= 3:
                raise KotokError(
                    f"{where} is {reprlib.repr(item)}; give a word, (word, tag) or "
                    "(word, tag, parts)"
                )
            yield WordEntry(where, *item)
        elif isinstance(item, str) and "." in item and Path(item).suffix and os.path.isfile(item):
            raise KotokError(f"{where} is the file {item!r}; wrap it in pathlib.Path")
        else:
            yield WordEntry(where, item)
