"""Detects the column or field that holds the text, if the choice is clear."""

import functools
import re
from collections.abc import Iterable, Mapping, Sequence

from kotok.corpus.headings import (
    HANGUL,
    MESSAGE_NAMES,
    METADATA_NAMES,
    TEXT,
    TEXT_NAMES,
    ends_like_sentence,
    fold_name,
)
from kotok.corpus.reading import Reading
from kotok.corpus.tables import HEAD_ROWS
from kotok.errors import KotokError, nearest

_WORD = re.compile(r"[^\W\d_]+")
_MIN_PROSE_WORDS = 2.5
_SHOWN_COLUMNS = 12

Samples = Mapping[str, Sequence[str]]
"""The first values of each column."""


class NoSuchColumn(KotokError):
    """A table or a record lacks the column that the user asked for."""


def text_column(source: str, samples: Samples) -> str:
    if len(samples) == 1:
        return next(iter(samples))
    words = {name: _mean_words(values) for name, values in samples.items()}
    prose = [name for name in samples if words[name] >= _MIN_PROSE_WORDS]
    named = [name for name in samples if _last_key(name) in TEXT_NAMES]
    named = named or [name for name in samples if _last_key(name) in MESSAGE_NAMES]
    # If another column has more words, a column named `text` may be only a label.
    rivals = [name for name in prose if _last_key(name) not in METADATA_NAMES]
    if len(named) == 1 and all(words[named[0]] >= words[rival] for rival in rivals):
        return named[0]
    candidates = prose or [name for name in samples if words[name] > 0]
    if len(candidates) == 1 and not named and _has_no_rival(candidates[0], samples):
        return candidates[0]
    raise KotokError(
        f"cannot detect which column of {source} holds the text; choose with --column, or column= "
        f"in Python, from: {_list_columns(samples)}"
    )


def pass_over(source: str, name: str, values: Iterable[str], reading: Reading) -> None:
    """Report the texts among `values`, which are in a column that is not read."""
    key = _last_key(name)
    if key not in METADATA_NAMES and (texts := list(filter(TEXT.search, values))):
        reading.tally.pass_over(name, len(texts))
        if key in TEXT_NAMES and not reading.columns:
            message = f"{source} also has text in {name!r}, which is not read; --column chooses"
            reading.tally.warn_once("passed over", message)


def has_prose(samples: Samples) -> bool:
    return any(_mean_words(values) >= _MIN_PROSE_WORDS for values in samples.values())


def no_such_column(source: str, name: str, samples: Samples) -> NoSuchColumn:
    close = nearest(name, samples)
    hint = f" (did you mean {close[0]!r}?)" if close else ""
    return NoSuchColumn(
        f"{source} has no column {name!r}{hint}; choose from: {_list_columns(samples)}"
    )


@functools.lru_cache(maxsize=10_000)
def _last_key(name: str) -> str:
    return fold_name(name).rpartition(".")[2]


def _has_no_rival(candidate: str, samples: Samples) -> bool:
    """The column with the most words may hold the names of products, beside short reviews."""
    is_sentences = _are_sentences(samples[candidate])
    for name, values in samples.items():
        if name == candidate or _last_key(name) in METADATA_NAMES or _is_repetitive(values):
            continue
        korean = list(filter(HANGUL.search, values))
        is_labels = len(set(korean)) <= len(korean) / 2
        if korean and (_are_sentences(korean) or not (is_sentences or is_labels)):
            return False
    # A column that is empty so far may hold the text further down.
    has_empty = any(len(values) >= HEAD_ROWS and not any(values) for values in samples.values())
    return not (has_empty or _is_repetitive(samples[candidate]))


def _are_sentences(values: Sequence[str]) -> bool:
    return sum(map(ends_like_sentence, values)) > len(list(filter(None, values))) / 3


def _is_repetitive(values: Sequence[str]) -> bool:
    """Return whether the values repeat, as the names of products or categories do."""
    return len(values) >= 10 and len(set(values)) < len(values) / 4


def _mean_words(values: Sequence[str]) -> float:
    """Count only words with letters, so that dates are not taken for prose."""
    counts = [
        sum(1 for word in value[:1000].split() if _WORD.search(word)) for value in values if value
    ]
    return sum(counts) / len(counts) if counts else 0.0


def _list_columns(samples: Samples) -> str:
    """List the columns with the most words first, each with the start of its first value."""
    names = sorted(samples, key=lambda name: -_mean_words(samples[name]))
    shown = []
    for name in names[:_SHOWN_COLUMNS]:
        example = next(filter(str.strip, samples[name]), "").strip()
        ellipsis = "…" if len(example) > 12 else ""
        shown.append(f"{name!r} ({repr(example[:12])[1:-1]}{ellipsis})")
    if len(names) > _SHOWN_COLUMNS:
        shown.append("…")
    return ", ".join(shown)
