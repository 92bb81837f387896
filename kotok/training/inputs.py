"""Says which files a run reads besides its corpus, so that no output replaces one of them."""

import os
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from kotok._util.overwriting import Input, file_behind
from kotok.user_words.argument import GivenWords
from kotok.user_words.entries import MAX_WORDS


def reusable_words(user_words: GivenWords | None) -> GivenWords | None:
    """Make a list of an iterator, such as `folder.glob("*.txt")`, which is needed twice."""
    if isinstance(user_words, Iterator) and not file_behind(user_words):
        return list(islice(user_words, MAX_WORDS + 1))
    return user_words


def user_words_input(user_words: GivenWords | None) -> Input:
    """Give this the result of `reusable_words`."""
    if isinstance(user_words, str | os.PathLike):
        files = [Path(user_words)]
    elif isinstance(user_words, list | tuple | set):
        files = [Path(item) for item in user_words if isinstance(item, os.PathLike)]
    else:
        files = file_behind(user_words)
    return Input("part of the user words", files)


def dictionary_input(folder: str | os.PathLike[str] | None) -> Input:
    return Input("part of the dictionary", list(Path(folder).glob("*")) if folder else [])
