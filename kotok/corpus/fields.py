"""Takes texts from nested records, by a path such as `document.paragraph.form` or as chats."""

import functools
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice

from kotok.corpus import chat
from kotok.corpus.headings import fold_name
from kotok.corpus.leaves import Keys, Leaf, check_text
from kotok.corpus.lines import BAD_BYTES
from kotok.corpus.reading import Reading
from kotok.corpus.tables import HEAD_ROWS
from kotok.corpus.text_column import (
    Samples,
    has_prose,
    named_column,
    no_such_column,
    pass_over,
    text_column,
)
from kotok.errors import KotokError

_SAMPLE_VALUES = 2000
_MAX_SAMPLES = 100
_BRACKETS = re.compile(r"\[[*0-9]*\]")

_Turn = tuple[str, str, str]
"""The location, the name and the text of a chat field."""


def field_texts(source: str, leaves: Iterator[Leaf], reading: Reading) -> Iterator[str]:
    """Yield the texts at the user's fields. A record with no text gives `""`.

    If the user named none, a record gives its detected text field, or else its conversation.
    """
    columns = reading.columns
    head, samples = _sample_fields(leaves, columns)
    paths = [_resolve_path(source, column, samples) for column in columns]
    unseen = set(paths)
    if samples and not columns:
        paths = [_detect_path(source, samples, reading)]

    @functools.lru_cache(maxsize=10_000)
    def describe(keys: Keys) -> tuple[str, bool, Keys | None]:
        """Return a field's name, whether it is at one of `paths`, and the keys of its chat."""
        name = ".".join(keys)
        matching = {path for path in paths if _matches(path, name)}
        unseen.difference_update(matching)
        for column, path in zip(columns, paths, strict=False):
            if not matching and path != _split_path(column) and _fields_ending_in(column, [name]):
                raise _ambiguity_error(source, column, [".".join(path), name])
        if matching and keys:
            reading.tally.columns[name] = None
        return name, bool(matching), None if columns else chat.record_keys(keys)

    @functools.lru_cache(maxsize=10_000)
    def is_record(keys: Keys) -> bool:
        return bool(paths) and _matches(paths[0][:-1], ".".join(keys))

    last_text: str | None = None  # of this record
    turns: list[_Turn] = []
    turns_end: Keys | None = None  # the keys of the record that `turns` belong to
    for where, keys, text in chain(head, leaves):
        if keys is not None and text is not None:
            name, is_wanted, chat_keys = describe(keys)
            if is_wanted:
                last_text = text
                yield check_text(where, text, reading)
            elif chat_keys is not None:
                turns.append((where, name, text))
                turns_end = chat_keys
            else:
                pass_over(source, name, [text], reading)
        elif keys is None or is_record(keys) or (turns and _is_same_place(keys, turns_end)):
            if turns and not last_text and any(chat.opens_chat(name) for _, name, _ in turns):
                yield from _turn_texts(turns, reading)
                last_text, turns = "", []
            for _, name, turn in turns:
                pass_over(source, name, [turn], reading)
            if last_text is None:
                yield "" if text is None else text
            last_text, turns = None, []
    if unseen and samples:
        raise no_such_column(source, columns[paths.index(min(unseen))], samples)


def _turn_texts(turns: list[_Turn], reading: Reading) -> Iterator[str]:
    for where, name, text in turns:
        if text or not name.endswith(chat.OPTIONAL_FIELDS):
            reading.tally.columns[name] = None
            yield check_text(where, text, reading)


def _is_same_place(keys: Keys, pattern: Keys | None) -> bool:
    return keys == pattern or (pattern == ("*",) and len(keys) == 1)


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
                if len(values) < HEAD_ROWS and BAD_BYTES not in text:
                    values.append(text)
        has_columns = all(_fields_ending_in(column, samples) for column in columns)
        if not more or (has_columns if columns else has_prose(samples)):
            break
    return head, samples


def _detect_path(source: str, samples: Samples, reading: Reading) -> Keys:
    if {"columns", "data"} <= samples.keys() and len(samples["columns"]) > 1:
        message = 'keeps rows as lists, so its columns are mixed; use to_json(orient="records")'
        reading.tally.warn_once("rows as lists", f"{source} {message}")
    whole: dict[str, Sequence[str]] = {}
    for name, values in samples.items():
        whole.setdefault(chat.without_part(name), values)
    if not chat.is_chat(whole):
        return _split_path(text_column(source, whole))
    records = {name: chat.record_keys(tuple(name.split("."))) for name in whole}
    named = named_column(whole)
    if named and records[named] is None:
        return _split_path(named)
    # Plain texts may be mixed in, and some data sets keep each formatted chat in `text` too.
    return (*next(keys for keys in records.values() if keys is not None), "text")


def _resolve_path(source: str, column: str, samples: Samples) -> Keys:
    """Return the full path. `column` may leave out the start, if only one field has that ending."""
    path = _split_path(column)
    names = _fields_ending_in(column, samples)
    names = names or _fields_ending_in(column, map(chat.without_part, samples))
    if not names or any(_matches(path, name) for name in names):
        return path
    if len(names) > 1:
        raise _ambiguity_error(source, column, names)
    return _split_path(names[0])


def _ambiguity_error(source: str, column: str, names: list[str]) -> KotokError:
    choices = names[:10]
    if len(names) > 2 and len({name.partition(".")[2] for name in names}) == 1:
        choices = [f"*.{names[0].partition('.')[2]}", *names[:3]]
    return KotokError(
        f"{source} has several fields that end in {column!r}; choose from: "
        f"{', '.join(map(repr, choices))}"
    )


def _fields_ending_in(column: str, names: Iterable[str]) -> list[str]:
    path = _split_path(column)
    return [name for name in names if _fits(path, _split_path(name)[-len(path) :])]


def _split_path(path: str) -> Keys:
    return tuple(filter(None, map(fold_name, _BRACKETS.sub("", path).split("."))))


def _matches(path: Keys, name: str) -> bool:
    return _fits(path, _split_path(name)) or _fits(path, _split_path(chat.without_part(name)))


def _fits(path: Keys, keys: Keys) -> bool:
    pairs = zip(path, keys, strict=True)
    return len(path) == len(keys) and all(wanted in ("*", key) for wanted, key in pairs)
