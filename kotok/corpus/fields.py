"""Takes texts from nested records by a path such as `document.paragraph.form`."""

import contextlib
import functools
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, islice

from kotok._util.texts import SURROGATE
from kotok.corpus import limits
from kotok.corpus.tables import HEAD_ROWS, fold_name
from kotok.corpus.tally import SKIPPED, Reading
from kotok.corpus.text_column import Samples, has_prose, no_such_column, text_column
from kotok.errors import KotokError

_SAMPLE_VALUES = 2000
_MAX_SAMPLES = 100
_BRACKETS = re.compile(r"\[[*0-9]*\]")

Keys = tuple[str, ...]
"""The keys that lead to a value. Positions in lists are not included."""

Leaf = tuple[str, Keys | None, str | None]
"""A string in a record, as (its location for messages, its keys, the string).

If the string is None, the leaf marks the end of the object at those keys. If the keys are None, the
leaf marks the end of a record, and its string is the text to use if the record had no text.
"""


def _walk_leaves(where: str, value: object, keys: Keys = (), depth: int = 0) -> Iterator[Leaf]:
    if isinstance(value, str):
        yield where, keys, value
    elif isinstance(value, bytes):
        with contextlib.suppress(UnicodeError):  # the bytes may be an image
            yield where, keys, value.decode()
    elif depth > limits.MAX_JSON_DEPTH:
        raise limits.too_deep(where)
    elif isinstance(value, Mapping):
        for key, item in value.items():
            yield from _walk_leaves(where, item, add_key(keys, str(key)), depth + 1)
    elif isinstance(value, list | tuple):
        for item in value:
            yield from _walk_leaves(where, item, keys, depth + 1)


def record_leaves(records: Iterable[tuple[str, object]]) -> Iterator[Leaf]:
    for where, record in records:
        if record is not SKIPPED:
            yield from _walk_leaves(where, record)
        yield where, None, SKIPPED if record is SKIPPED else ""


def add_key(keys: Keys, key: str) -> Keys:
    # A data frame is written with its row numbers as keys.
    return keys if key.isdecimal() and keys else (*keys, key)


def field_texts(
    source: str, leaves: Iterator[Leaf], columns: Sequence[str], reading: Reading
) -> Iterator[str]:
    """Yield the texts at `columns`, or at the detected field. A record with no text gives `""`."""
    head, samples = _sample_fields(leaves, columns)
    paths = [_resolve_path(source, column, samples) for column in columns]
    if samples and not columns:
        paths = [_split_path(text_column(source, samples))]
    unseen = set(paths)

    @functools.lru_cache(maxsize=10_000)
    def is_wanted(keys: Keys) -> bool:
        name = ".".join(keys)
        matching = {path for path in paths if _matches(path, keys)}
        unseen.difference_update(matching)
        for column, path in zip(columns, paths, strict=False):
            if not matching and path != _split_path(column) and _fields_ending_in(column, [name]):
                raise _ambiguity_error(source, column, [".".join(path), name])
        if matching and keys:
            reading.tally.columns[name] = None
        return bool(matching)

    @functools.lru_cache(maxsize=10_000)
    def is_record(keys: Keys) -> bool:
        return bool(paths) and _matches(paths[0][:-1], keys)

    has_text = False
    for where, keys, text in chain(head, leaves):
        if keys is None or text is None:
            if keys is None or is_record(keys):
                if not has_text:
                    yield "" if text is None else text
                has_text = False
        elif is_wanted(keys):
            has_text = True
            yield check_text(where, text, reading)
    if unseen and samples:
        raise no_such_column(source, columns[paths.index(min(unseen))], samples)


def check_text(where: str, text: str, reading: Reading) -> str:
    """Return `text`, or `SKIPPED` if it has a lone surrogate and bad input is to be skipped."""
    if len(text) > limits.MAX_TEXT_CHARS:
        raise limits.too_long(where)
    if not (bad := SURROGATE.search(text)):
        return text
    reading.fault(
        "undecodable",
        f"{where} has a lone surrogate (U+{ord(bad[0]):04X}) at position {bad.start()}; "
        "decode its source with the right encoding, or replace it",
    )
    return SKIPPED


def _sample_fields(leaves: Iterator[Leaf], columns: Sequence[str]) -> tuple[list[Leaf], Samples]:
    """Read until a field can be chosen. Metadata or a column of ids may come before the text."""
    head: list[Leaf] = []
    samples: dict[str, list[str]] = {}
    for _ in range(_MAX_SAMPLES):
        more = list(islice(leaves, _SAMPLE_VALUES))
        head += more
        for _, keys, text in more:
            if keys is not None and text is not None:
                values = samples.setdefault(".".join(keys), [])
                if len(values) < HEAD_ROWS:
                    values.append(text)
        has_columns = all(_fields_ending_in(column, samples) for column in columns)
        if not more or (has_columns if columns else has_prose(samples)):
            break
    return head, samples


def _resolve_path(source: str, column: str, samples: Samples) -> Keys:
    """Return the full path. `column` may leave out the start, if only one field has that ending."""
    path, names = _split_path(column), _fields_ending_in(column, samples)
    if not names or any(_matches(path, (name,)) for name in names):
        return path
    if len(names) > 1:
        raise _ambiguity_error(source, column, names)
    return _split_path(names[0])


def _ambiguity_error(source: str, column: str, names: list[str]) -> KotokError:
    return KotokError(
        f"{source} has several fields that end in {column!r}; choose from: "
        f"{', '.join(map(repr, names[:10]))}"
    )


def _fields_ending_in(column: str, names: Iterable[str]) -> list[str]:
    path = _split_path(column)
    return [name for name in names if _matches(path, _split_path(name)[-len(path) :])]


def _split_path(path: str) -> Keys:
    return tuple(filter(None, map(fold_name, _BRACKETS.sub("", path).split("."))))


def _matches(path: Keys, keys: Keys) -> bool:
    parts = _split_path(".".join(keys))
    pairs = zip(path, parts, strict=True)
    return len(path) == len(parts) and all(wanted in ("*", key) for wanted, key in pairs)
