"""Detects the column or field that holds the text, if the choice is clear."""

import functools
import re
from collections.abc import Iterable, Mapping, Sequence

from kotok.corpus.headings import (
    HANGUL,
    MESSAGE_NAMES,
    METADATA_NAMES,
    SENTENCE,
    TEXT,
    TEXT_NAMES,
    ends_like_sentence,
    fold_name,
)
from kotok.corpus.reading import Reading
from kotok.corpus.tables import HEAD_ROWS
from kotok.errors import KotokError, nearest

_WORD = re.compile(r"[^\W\d_]\S*")  # from a word's first letter to its end
_MIN_PROSE_WORDS = 2.5
_SHOWN_COLUMNS = 12

Samples = Mapping[str, Sequence[str]]
"""The first values of each column."""


class NoSuchColumn(KotokError):
    """A table or a record lacks the column that the user asked for."""


def named_column(samples: Samples) -> str | None:
    """Return the only column with a name for text. If another has more words, it may be a label."""
    if len(named := _named_for_text(samples)) != 1:
        return None
    others = (values for name, values in samples.items() if not _is_metadata(name, values))
    most_words = max(map(_mean_words, others))
    has_rival = most_words >= _MIN_PROSE_WORDS and most_words > _mean_words(samples[named[0]])
    return None if has_rival else named[0]


def text_column(source: str, samples: Samples) -> str:
    if len(samples) == 1:
        return next(iter(samples))
    if named := named_column(samples):
        return named
    words = {name: _mean_words(values) for name, values in samples.items()}
    candidates = [name for name in samples if words[name] >= _MIN_PROSE_WORDS]
    candidates = candidates or [name for name in samples if words[name] > 0]
    if (
        len(candidates) == 1
        and not _named_for_text(samples)
        and _has_no_rival(candidates[0], samples)
    ):
        return candidates[0]
    raise KotokError(
        f"cannot detect which column of {source} holds the text; choose with --column, or column= "
        f"in Python, from: {_list_columns(samples)}"
    )


def pass_over(source: str, name: str, values: Iterable[str], reading: Reading) -> None:
    """Report the texts among `values`, which are in a column that is not read."""
    key = _last_key(name)
    pattern = SENTENCE if key in METADATA_NAMES else TEXT
    if texts := list(filter(pattern.search, values)):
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


def _named_for_text(samples: Samples) -> list[str]:
    named = [name for name in samples if _last_key(name) in TEXT_NAMES]
    return named or [name for name in samples if _last_key(name) in MESSAGE_NAMES]


def _has_no_rival(candidate: str, samples: Samples) -> bool:
    """The column with the most words may hold the names of products, beside short reviews."""
    is_sentences = _are_sentences(samples[candidate])
    for name, values in samples.items():
        korean = list(filter(HANGUL.search, values))
        if name == candidate or not korean or _is_metadata(name, values):
            continue
        if is_sentences:
            is_rival = _are_sentences(korean) and not _is_repetitive(korean)
        else:
            is_labels = len(set(korean)) <= len(korean) / 2 and not _are_sentences(korean)
            is_rival = not is_labels or _is_metadata(candidate, samples[candidate])
        if is_rival:
            return False
    # A column that is empty so far may hold the text further down.
    has_empty = any(len(values) >= HEAD_ROWS and not any(values) for values in samples.values())
    return not (has_empty or _is_repetitive(samples[candidate]))


def _is_metadata(name: str, values: Sequence[str]) -> bool:
    """A column named `user` may hold names, or what the user said."""
    return _last_key(name) in METADATA_NAMES and not _are_sentences(values)


def _are_sentences(values: Sequence[str]) -> bool:
    return sum(map(ends_like_sentence, values)) > len(list(filter(None, values))) / 3


def _is_repetitive(values: Sequence[str]) -> bool:
    """Return whether the values repeat, as the names of products or categories do."""
    return len(values) >= 10 and len(set(values)) < len(values) / 4


def _mean_words(values: Sequence[str]) -> float:
    """Count only words with letters, so that dates are not taken for prose."""
    starts = [value[:1000] for value in values if value]
    return len(_WORD.findall(" ".join(starts))) / len(starts) if starts else 0.0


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
