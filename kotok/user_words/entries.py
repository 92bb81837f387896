"""Checks a user's words and tags."""

import functools
import reprlib
import unicodedata
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from kotok._util.texts import check_text
from kotok.errors import KotokError, unknown_choice

MAX_WORDS = 1_000_000
MAX_WORD_CHARS = 60

NOUN_TAGS = ("NNG", "NNP", "NNB", "NNBC", "NR", "NP", "XR", "SL", "SH", "SN", "SW", "SY")
TAGS = (*NOUN_TAGS, "VV", "VA", "MAG", "MAJ", "MM", "IC")
_TAG_ALIASES = {
    **dict.fromkeys(("명사", "일반명사", "USER0", "USER1", "USER2", "USER3", "USER4"), "NNG"),
    "고유명사": "NNP",
    "동사": "VV",
    "형용사": "VA",
    "부사": "MAG",
    "관형사": "MM",
    "감탄사": "IC",
}

UserWords = Mapping[str, str]
"""Maps each normalized word to its tag. The words are sorted."""
WordParts = Mapping[str, tuple[str, ...]]
"""Maps each user word that is a compound to its parts. Only analyzers use them."""


class WordEntry(NamedTuple):
    """One unchecked entry of a user's list. `where` names its line or index, for messages."""

    where: str
    word: Any
    tag: Any = ""
    parts: Any = ()


def too_many_words(where: str) -> KotokError:
    return KotokError(f"{where}: there are over {MAX_WORDS:,} user words; keep the frequent ones")


def as_saved(words: UserWords) -> list[str]:
    """Return the words as a tokenizer file holds them."""
    return [f"{word}\t{tag}" for word, tag in words.items()]


def checked_entry(entry: WordEntry, normalize: Callable[[str], str]) -> tuple[str, str]:
    """Return the normalized word and its tag, which is NNG if the entry has none."""
    where, word, tag, _ = entry
    check_text(word, f"{where}: the word")
    word = " ".join(normalize(unicodedata.normalize("NFC", word)).split())
    if not 0 < len(word) <= MAX_WORD_CHARS:
        raise KotokError(
            f"{where}: the word {reprlib.repr(word)} is empty or too long; "
            f"give one word on each line, of 1 to {MAX_WORD_CHARS} characters"
        )
    if not word.isalnum():  # this check is slow, and most words need none
        _check_characters(word, where)
    name = tag_name(tag) if isinstance(tag, str) else tag
    if name is None:
        name = ""
    if name != "" and name not in TAGS:
        raise KotokError(f"{where}: {word!r} has the {unknown_choice('tag', tag, TAGS)}")
    return word, name or TAGS[0]


def _check_characters(word: str, where: str) -> None:
    for char in word:
        if char in "▁▃" or unicodedata.category(char) in ("Cc", "Cf"):
            raise KotokError(f"{where}: {word!r} holds U+{ord(char):04X}; remove that character")


def checked_parts(entry: WordEntry, word: str) -> tuple[str, ...]:
    """Return the parts of a checked word. If the entry gives none, they are its eojeols."""
    given = entry.parts.split() if isinstance(entry.parts, str) else entry.parts
    if not isinstance(given, list | tuple) or not all(isinstance(part, str) for part in given):
        raise KotokError(
            f"{entry.where}: the parts of {word!r} are {reprlib.repr(given)}; give them in a list"
        )
    parts = unicodedata.normalize("NFC", " ".join(given)).split() or word.split()
    if "".join(parts) != word.replace(" ", "") or not all(part in word for part in parts):
        raise KotokError(
            f"{entry.where}: the parts {reprlib.repr(given)} do not spell {word!r}; "
            "give all of the word's parts, in order"
        )
    return tuple(parts) if len(parts) > 1 else ()


@functools.lru_cache(maxsize=256)
def tag_name(tag: str) -> str:
    """Return the standard name of a tag, such as NNG for 명사. This does not check it."""
    name = "".join(tag.split()).upper().partition("-")[0]  # Kiwi marks irregular verbs as VV-I
    return _TAG_ALIASES.get(name, name)
