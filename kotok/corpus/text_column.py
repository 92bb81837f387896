"""Detects the column or field that holds the text, if the choice is clear."""

import re
from collections.abc import Mapping, Sequence

from kotok.corpus.tables import HEAD_ROWS, fold_name
from kotok.errors import KotokError, nearest

TEXT_NAMES = {
    *("text", "texts", "document", "sentence", "sentences", "content", "contents", "body"),
    *("review", "comment", "본문", "내용", "문장", "텍스트", "원문", "리뷰", "댓글"),
}

_WORD = re.compile(r"[^\W\d_]+")
_MIN_PROSE_WORDS = 2.5
_SHOWN_COLUMNS = 12

Samples = Mapping[str, Sequence[str]]
"""The first values of each column."""


class NoSuchColumn(KotokError):
    """A table or a record lacks the column that the user asked for."""


def text_column(source: str, samples: Samples) -> str:
    words = {name: _mean_words(values) for name, values in samples.items()}
    prose = [name for name in samples if words[name] >= _MIN_PROSE_WORDS]
    named = [name for name in samples if fold_name(name).rpartition(".")[2] in TEXT_NAMES]
    # If another column has more words, a column named `text` may be only a label.
    longest = [name for name in named if all(words[name] >= words[other] for other in prose)]
    if len(samples) == 1:
        return next(iter(samples))
    if len(named) == len(longest) == 1:
        return named[0]
    candidates = prose or [name for name in samples if words[name] > 0]
    # A column that is empty so far may hold the text further down.
    has_empty = any(len(values) >= HEAD_ROWS and not any(values) for values in samples.values())
    if len(candidates) == 1 and not (named or has_empty or _is_repetitive(samples[candidates[0]])):
        return candidates[0]
    raise KotokError(
        f"cannot detect which column of {source} holds the text; choose with --column, or column= "
        f"in Python, from: {_list_columns(samples)}"
    )


def has_prose(samples: Samples) -> bool:
    return any(_mean_words(values) >= _MIN_PROSE_WORDS for values in samples.values())


def no_such_column(source: str, name: str, samples: Samples) -> NoSuchColumn:
    close = nearest(name, samples)
    hint = f" (did you mean {close[0]!r}?)" if close else ""
    return NoSuchColumn(
        f"{source} has no column {name!r}{hint}; choose from: {_list_columns(samples)}"
    )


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
