"""Reads the strings of JSON Lines, and of JSON of any size."""

import json
import re
from collections.abc import Iterator
from itertools import chain
from typing import Any

from kotok.corpus import limits
from kotok.corpus.documents import BadDocument
from kotok.corpus.leaves import Keys, Leaf, add_key, record_leaves
from kotok.corpus.lines import BAD_BYTES, Text
from kotok.corpus.reading import SKIPPED

_STARTS_LIKE_JSON = re.compile(
    r'\s*(\[\s*)*\{\s*"([^"\\\n]|\\.)*"\s*:|\s*\[\s*"([^"\\\n]|\\.)*"\s*(,|\]\s*([],[]|$))'
)

# ijson's parser would turn half of a surrogate pair into "?", so a stand-in replaces it.
_ESCAPE = re.compile(
    r"\\\\|\\u[dD][89abAB]\w\w\\u[dD][c-fC-F]\w\w|(\\u[dD][89a-fA-F]\w\w)", re.ASCII
)
# Each alternative starts with a fixed character, which lets `re` scan several times as fast.
_NOT_JSON = re.compile("(NaN|Infinity|-Infinity|\t\t*)")
_HALF_A_PAIR, _UNDECODABLE = "\ufdd0kotok: half a pair\ufdd0", "\ufdd0kotok: bad bytes\ufdd0"

_parse_json = json.JSONDecoder(strict=False).decode


def starts_like_json(text: Text) -> bool:
    return bool(_STARTS_LIKE_JSON.match(text.head()))


def json_leaves(text: Text) -> Iterator[Leaf]:
    """Read JSON Lines if the first line or most lines are records, whatever the file's name."""
    lines = [line for line in text.head_lines()[:100] if line.strip()]
    is_record = [_is_record(line) for line in lines]
    if len(lines) > 1 and (is_record[0] or is_record.count(True) > max(1, len(lines) / 2)):
        text.reading.facts["format"] = "JSON Lines"
        return record_leaves(_read_records(text))
    text.reading.facts["format"] = "JSON"
    return _stream_leaves(text)


def _is_record(line: str) -> bool:
    try:
        return isinstance(_parse_json(line), dict | list) or line[0] == '"'
    except (ValueError, RecursionError):
        return False


def _read_records(text: Text) -> Iterator[tuple[str, object]]:
    for number, line in enumerate(chain.from_iterable(text.good_lines()), 1):
        where = f"{text.name}, line {number}"
        try:
            if line is SKIPPED:
                yield where, SKIPPED
            elif line.strip():
                yield where, _parse_json(line.lstrip("\ufeff"))
        except RecursionError:
            raise limits.too_deep(where) from None
        except ValueError as error:
            problem = getattr(error, "msg", error)
            text.reading.fault("broken", f"{where} is not JSON ({problem}); fix that line")
            yield where, SKIPPED


def _stream_leaves(text: Text) -> Iterator[Leaf]:
    # The keys that lead to each open list or object, and the keys of the value that comes next.
    opened: list[Keys] = []
    keys: Keys = ()
    for number, events in _parse_events(text):
        where = f"{text.name}, line {number}"
        for event, value in events:
            if event == "string":
                if _UNDECODABLE in value:
                    text.report_bad_bytes(number)
                    yield where, keys, SKIPPED
                else:
                    yield where, keys, value.replace(_HALF_A_PAIR, "\ud800")
            elif event == "map_key":
                keys = add_key(opened[-1], value)
            elif event in ("start_map", "start_array"):
                opened.append(keys)
                if len(opened) > limits.MAX_JSON_DEPTH:
                    raise limits.too_deep(where)
            elif event in ("end_map", "end_array"):
                keys = opened.pop()
                if event == "end_map":
                    yield where, keys, None


def _parse_events(text: Text) -> Iterator[tuple[int, list[tuple[str, Any]]]]:
    """Yield the parser's events with their line number, by giving it one line at a time."""
    import ijson

    events = ijson.sendable_list()
    parser = ijson.basic_parse_coro(events, multiple_values=True)
    number, chars_since_event, has_started = 1, 0, False
    try:
        for part in _as_strict_json(map(_add_stand_ins, _keep_escapes_whole(text))):
            for index, line in enumerate(part.split("\n")):
                if index > 0:
                    number += 1
                    parser.send(f"\n{line}".encode())
                elif line:
                    parser.send(line.encode())
                if has_started or not line.isspace():
                    chars_since_event += len(line)
                if events:
                    yield number, events
                    events.clear()
                    chars_since_event, has_started = 0, True
                elif chars_since_event > limits.MAX_TEXT_CHARS:
                    raise limits.too_long(f"{text.name}, line {number}")
        if has_started or chars_since_event:
            parser.close()
    except (ijson.JSONError, ValueError) as error:
        yield number, events
        problem = str(error).partition("\n")[0].rstrip(".")[:100]
        raise BadDocument(f"{text.name}, line {number} is not JSON ({problem}); fix it") from None


def _as_strict_json(parts: Iterator[str]) -> Iterator[str]:
    """Turn NaN and Infinity into null, and escape the tabs inside strings.

    Python writes NaN for an empty cell, and some programs leave tabs in strings.
    """
    quotes = 0
    for part in parts:
        fragments = _NOT_JSON.split(part)
        for index, fragment in enumerate(fragments):
            is_match, is_in_string = index % 2 == 1, quotes % 2 == 1
            if is_match and is_in_string:
                fragments[index] = fragment.replace("\t", "\\t")
            elif is_match and fragment.strip():
                fragments[index] = "null"
            quotes += fragment.count('"') - fragment.replace("\\\\", "").count('\\"')
        yield "".join(fragments)


def _keep_escapes_whole(text: Text) -> Iterator[str]:
    """Yield the text in parts that do not end inside an escape."""
    rest = ""
    for part in text.parts:
        end = max(part.rfind(separator) for separator in '" ,[{\n') + 1
        if end > 0:
            yield rest + part[:end]
            rest = ""
        rest += part[end:]
        if len(rest) > limits.MAX_TEXT_CHARS:
            raise limits.too_long(text.name)
    yield rest


def _add_stand_ins(part: str) -> str:
    """Replace what UTF-8 cannot encode: halves of surrogate pairs, and the marks of bad bytes."""
    if "\\ud" in part or "\\uD" in part:
        part = _ESCAPE.sub(lambda match: _HALF_A_PAIR if match[1] else match[0], part)
    return part.replace(BAD_BYTES, _UNDECODABLE)
