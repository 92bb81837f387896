"""Takes texts from nested records by a path such as `document.paragraph.form`."""

import contextlib
import functools
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, islice

from kotok._util.texts import SURROGATE
from kotok.corpus import limits
from kotok.corpus.tables import HEAD_ROWS, folded
from kotok.corpus.tally import SKIPPED, Reading
from kotok.corpus.text_column import Samples, has_prose, no_such_column, text_column
from kotok.errors import KotokError

_SAMPLE_VALUES = 2000
_MAX_SAMPLES = 100
_BRACKETS = re.compile(r"\[[*0-9]*\]")

Keys = tuple[str, ...]
"""The way to a value. Lists leave no mark in it."""

Leaf = tuple[str, Keys | None, str | None]
"""Where it is for messages, its keys, and a string.

With None for the string, it is the end of the object at those keys. With None for the keys, it is
the end of a record, and the string is what a record with no text gives.
"""


def leaves(where: str, value: object, keys: Keys = (), depth: int = 0) -> Iterator[Leaf]:
    if isinstance(value, str):
        yield where, keys, value
    elif isinstance(value, bytes):
        with contextlib.suppress(UnicodeError):  # a picture, say
            yield where, keys, value.decode()
    elif depth > limits.MAX_JSON_DEPTH:
        raise limits.too_deep(where)
    elif isinstance(value, Mapping):
        for key, item in value.items():
            yield from leaves(where, item, with_key(keys, str(key)), depth + 1)
    elif isinstance(value, list | tuple):
        for item in value:
            yield from leaves(where, item, keys, depth + 1)


def record_leaves(records: Iterable[tuple[str, object]]) -> Iterator[Leaf]:
    for where, record in records:
        if record is not SKIPPED:
            yield from leaves(where, record)
        yield where, None, SKIPPED if record is SKIPPED else ""


def with_key(keys: Keys, key: str) -> Keys:
    # A data frame is written with its row numbers as keys.
    return keys if key.isdecimal() and keys else (*keys, key)


def field_texts(
    source: str, found: Iterator[Leaf], columns: Sequence[str], reading: Reading
) -> Iterator[str]:
    """Yield the texts at `columns`, or at the plain text field. A record with none gives `""`."""
    head, samples = _sample(found, columns)
    found = chain(head, found)
    paths = [_resolve(source, column, samples) for column in columns]
    if samples and not columns:
        paths = [_parts(text_column(source, samples))]
    unmet = set(paths)

    @functools.lru_cache(maxsize=10_000)
    def is_wanted(keys: Keys) -> bool:
        met = {path for path in paths if _matches(path, keys)}
        unmet.difference_update(met)
        for column, path in zip(columns, paths, strict=False):
            if not met and path != _parts(column) and _ending_in(column, {".".join(keys): ()}):
                raise _ambiguous(source, column, [".".join(path), ".".join(keys)])
        if met and keys:
            reading.tally.columns[".".join(keys)] = None
        return bool(met)

    @functools.lru_cache(maxsize=10_000)
    def is_record(keys: Keys) -> bool:
        return bool(paths) and _matches(paths[0][:-1], keys)

    has_text = False
    for where, keys, text in found:
        if keys is None or text is None:
            if keys is None or is_record(keys):
                if not has_text:
                    yield "" if text is None else text
                has_text = False
        elif is_wanted(keys):
            has_text = True
            yield checked(where, text, reading)
    if unmet and samples:
        raise no_such_column(source, columns[paths.index(min(unmet))], samples)


def checked(where: str, text: str, reading: Reading) -> str:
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


def _sample(found: Iterator[Leaf], columns: Sequence[str]) -> tuple[list[Leaf], Samples]:
    """Read on until there is something to choose: a header or a column of ids may come first."""
    head: list[Leaf] = []
    samples: dict[str, list[str]] = {}
    for _ in range(_MAX_SAMPLES):
        more = list(islice(found, _SAMPLE_VALUES))
        head += more
        for _, keys, text in more:
            if keys is not None and text is not None:
                values = samples.setdefault(".".join(keys), [])
                values += [text] * (len(values) < HEAD_ROWS)
        named = all(_ending_in(column, samples) for column in columns)
        if not more or (named if columns else has_prose(samples)):
            break
    return head, samples


def _resolve(source: str, column: str, samples: Samples) -> Keys:
    """A path may leave out its start, if only one field ends like it."""
    path, names = _parts(column), _ending_in(column, samples)
    if not names or any(_matches(path, (name,)) for name in names):
        return path
    if len(names) > 1:
        raise _ambiguous(source, column, names)
    return _parts(names[0])


def _ambiguous(source: str, column: str, names: list[str]) -> KotokError:
    return KotokError(
        f"{source} has several fields that end in {column!r}; choose from: "
        f"{', '.join(map(repr, names[:10]))}"
    )


def _ending_in(column: str, samples: Samples) -> list[str]:
    path = _parts(column)
    return [name for name in samples if _matches(path, _parts(name)[-len(path) or None :])]


def _parts(path: str) -> Keys:
    return tuple(filter(None, map(folded, _BRACKETS.sub("", path).split("."))))


def _matches(path: Keys, keys: Keys) -> bool:
    parts = _parts(".".join(keys))
    return len(path) == len(parts) and all(x in ("*", y) for x, y in zip(path, parts, strict=True))
