"""Checks the texts that callers pass, and groups them into batches."""

import re
import reprlib
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import TypeVar

from kotok.errors import KotokError

# Large enough to keep many threads busy, and small enough that Ctrl-C works within a second.
BATCH_CHARS = 2_000_000

SURROGATE = re.compile("[\ud800-\udfff]")

T = TypeVar("T")


def check_str(text: object, label: str = "the text") -> str:
    if not isinstance(text, str):
        if isinstance(text, bytes | bytearray):
            fix = "decode it first"
        elif isinstance(text, list | tuple):
            fix = "give one at a time (encode_batch takes a list, and so does morphemes_batch)"
        else:
            fix = "drop missing values and convert the others with str()"
        raise KotokError(
            f"{label} is {reprlib.repr(text)} ({type(text).__name__}), not a str; {fix}"
        ) from None
    return text


def check_text(text: object, label: str = "the text") -> None:
    """Raise if `text` cannot be encoded. This is slow, so hot paths call it only after an error."""
    if surrogate := SURROGATE.search(check_str(text, label)):
        raise KotokError(
            f"{label} has a lone surrogate (U+{ord(surrogate[0]):04X}) at position "
            f"{surrogate.start()}; decode its source with the right encoding, or replace it with "
            "text.encode('utf-8', 'replace').decode()"
        ) from None


def _check_batch(texts: Iterable[str], first_index: int) -> None:
    for index, text in enumerate(texts, first_index):
        check_text(text, f"the text at index {index}")


def refuse_columns(texts: object) -> None:
    """Raise for a dict or a data frame. Iterating over those gives keys, which look like texts."""
    if isinstance(texts, Mapping) or hasattr(texts, "columns"):
        raise KotokError(
            f"a {type(texts).__name__} is not a list of texts; pass the column that holds the text"
        )


def check_texts(texts: object, method: str, single: str = "encode") -> None:
    """`single` is the method that does for one text what `method` does for many."""
    if type(texts) is list:
        return
    if isinstance(texts, str | bytes) or not isinstance(texts, Iterable):
        raise KotokError(
            f"{method} takes a list of texts, not {reprlib.repr(texts)}; use {single} for one text"
        )
    refuse_columns(texts)


def map_batches(
    work: Callable[[tuple[str, ...], int], T],
    texts: Iterable[str],
    threads: int,
    is_native: bool = False,
) -> Iterator[T]:
    """Yield the result of `work` for each batch of texts. An error gives the index of a bad text.

    The native module checks types and handles Ctrl-C itself, so it gets a list as one batch.
    """
    is_one_batch = is_native and isinstance(texts, list | tuple)
    batches = [(0, texts)] if is_one_batch else _batches(texts)
    for first_index, batch in batches:
        try:
            yield work(tuple(batch), threads)
        except (UnicodeError, TypeError):
            _check_batch(batch, first_index)
            raise


def _batches(texts: Iterable[str]) -> Iterator[tuple[int, list[str]]]:
    """Yield lists of about `BATCH_CHARS` characters, each with the index of its first text."""
    first_index, chars = 0, 0
    batch: list[str] = []
    for text in texts:
        batch.append(text)
        if not isinstance(text, str):
            _check_batch(batch, first_index)
        chars += len(text) + 1
        if chars >= BATCH_CHARS:
            yield first_index, batch
            first_index += len(batch)
            batch, chars = [], 0
    if batch:
        yield first_index, batch
