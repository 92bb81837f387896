"""Checks a user's words and tags."""

import os
import reprlib
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from kotok._util.texts import check_text
from kotok.errors import KotokError, unknown_choice

MAX_WORDS = 1_000_000
MAX_WORD_CHARS = 60

NOUN_TAGS = ("NNG", "NNP", "NNB", "NNBC", "NR", "NP", "XR", "SL", "SH", "SN", "SW", "SY")
TAGS = (*NOUN_TAGS, "VV", "VA", "MAG", "MAJ", "MM", "IC")
_OTHER_NAMES = {
    **dict.fromkeys(("명사", "일반명사", "USER0", "USER1", "USER2", "USER3", "USER4"), "NNG"),
    "고유명사": "NNP",
    "동사": "VV",
    "형용사": "VA",
    "부사": "MAG",
    "관형사": "MM",
    "감탄사": "IC",
}

UserWords = Mapping[str, str]
"""Each word, normalized, with its tag; in the order of the words."""

GivenWords = str | os.PathLike[str] | Iterable[str | tuple[str, str] | os.PathLike[str]]


class Entry(NamedTuple):
    where: str
    word: Any
    tag: Any = ""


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


def too_many_words(where: str) -> KotokError:
    return KotokError(f"{where}: there are over {MAX_WORDS:,} user words; keep the frequent ones")


def as_saved(words: UserWords) -> list[str]:
    return [f"{word}\t{tag}" for word, tag in words.items()]


def checked_entry(entry: Entry, normalize: Callable[[str], str]) -> tuple[str, str]:
    where, word, tag = entry
    check_text(word, f"{where}: the word")
    word = " ".join(normalize(unicodedata.normalize("NFC", word)).split())
    if not 0 < len(word) <= MAX_WORD_CHARS:
        raise KotokError(
            f"{where}: the word {reprlib.repr(word)} is empty or too long; "
            f"give one word on each line, of 1 to {MAX_WORD_CHARS} characters"
        )
    for char in word:
        if char in "▁▃" or unicodedata.category(char) in ("Cc", "Cf"):
            raise KotokError(f"{where}: {word!r} holds U+{ord(char):04X}; remove that character")
    name = tag_name(tag) if isinstance(tag, str) else tag
    if name != "" and name not in TAGS:
        raise KotokError(f"{where}: {word!r} has the {unknown_choice('tag', tag, TAGS)}")
    return word, name or TAGS[0]


def tag_name(tag: str) -> str:
    name = "".join(tag.split()).upper().partition("-")[0]  # Kiwi marks irregular verbs as VV-I
    return _OTHER_NAMES.get(name, name)


def _entries(given: object) -> Iterator[Entry]:
    from kotok.training.word_lists import read_entries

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
            yield Entry(where, *item)
        elif isinstance(item, str) and Path(item).suffix and os.path.isfile(item):
            raise KotokError(f"{where} is the file {item!r}; wrap it in pathlib.Path")
        else:
            yield Entry(where, item)
