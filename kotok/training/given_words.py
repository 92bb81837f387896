"""The `user_words` argument: words, pairs of a word and its tag, or the paths of word lists."""

import os
import reprlib
from collections.abc import Callable, Iterable, Iterator, Mapping
from pathlib import Path

from kotok.core.user_words.entries import (
    MAX_WORDS,
    UserWords,
    WordEntry,
    checked_entry,
    too_many_words,
)
from kotok.errors import KotokError
from kotok.training.word_lists import read_entries

GivenWords = str | os.PathLike[str] | Iterable[str | tuple[str, str] | os.PathLike[str]]


def checked_words(
    given: GivenWords | None, normalize: Callable[[str], str], reserved: Iterable[str]
) -> UserWords:
    """No word may be one of `reserved`. Of a word that is given twice, the first tag counts."""
    words: dict[str, str] = {}
    taken = set(reserved)
    for number, entry in enumerate(_entries(() if given is None else given)):
        if number == MAX_WORDS:
            raise too_many_words(entry.where)
        word, tag = checked_entry(entry, normalize)
        if word in taken:
            raise KotokError(f"{entry.where}: {word!r} is a special token or a byte; drop it")
        words.setdefault(word, tag)
    return dict(sorted(words.items()))


def _entries(given: object) -> Iterator[WordEntry]:
    if isinstance(given, str) and not os.path.exists(given):
        raise KotokError(
            f"there is no file of user words {reprlib.repr(given)}; check the path "
            "(in Python, words go in a list)"
        )
    if isinstance(given, str | os.PathLike):
        given = [Path(given)]
    if isinstance(given, bytes) or not isinstance(given, Iterable) or hasattr(given, "columns"):
        raise KotokError(f"user_words is {reprlib.repr(given)}; give a list of words, or a path")
    for index, item in enumerate(given.items() if isinstance(given, Mapping) else given):
        where = f"the user word at index {index}"
        if isinstance(item, os.PathLike):
            yield from read_entries(Path(item))
        elif isinstance(item, tuple | list) and len(item) == 2:
            yield WordEntry(where, *item)
        elif isinstance(item, str) and Path(item).suffix and os.path.isfile(item):
            raise KotokError(f"{where} is the file {item!r}; wrap it in pathlib.Path")
        else:
            yield WordEntry(where, item)
