"""Where sentences end: at line breaks, at closing punctuation, and after final endings."""

import re
from collections.abc import Iterable, Iterator
from itertools import pairwise

from kotok.text.jamo import join_syllables

_LINE_BREAK = re.compile("[\n\r\u2028\u2029]")
_CLOSERS = "\"'”’)\\]」』》〉"
_TRAILING = f"[{_CLOSERS}~^;ㄱ-ㅣ]*"
_STOP = re.compile(f"(?<![.!?。…])[.!?。！？…]+{_TRAILING}")
_AFTER_ENDING = re.compile(f"{_TRAILING}(?=\\s)")
_QUOTATION = re.compile(r'"[^"\n]{1,400}"|“[^“”\n]{1,400}”|‘[^‘’\n]{1,400}’|\([^()\n]{1,400}\)')

# Words that take a quotation, a question or an unpunctuated clause into a longer sentence.
_CARRIES_ON = re.compile(r"\s*(?:(?:이?라|하|했)?(?:고|며|면서|는|던|더니)\b|싶|[a-z]+(?!\w)|,)")
# The same after a full stop: particles that start no sentence.
_QUOTING_PARTICLE = re.compile(r"\s*이?라(?:고|며|면서|는)\b")
_FULL_STOP = re.compile(f"[.。]{_TRAILING}(?<![{_CLOSERS}])")  # with no closing quote

# Dates, list numbers, initials and titles.
_DOT_ENDS_NOTHING = re.compile(r"(?:\d|(?<![A-Za-z])(?:[A-Za-z]|Mrs?|Ms|Dr|Prof|St|Jr|No|vs))$")
_LOOK_BACK = 6
_ABBREVIATION_DOT = re.compile(r"(?<=[A-Za-z])\.\s+[a-z]+(?!\w)")  # etc. and
_LIST_LETTERS = frozenset(f"{letter}." for letter in "가나다라마바사아자차카타파하")


def split_sentences(text: str, after_final_endings: Iterable[int]) -> list[str]:
    seen, moved = join_syllables(text)
    positions = moved or range(len(text) + 1)
    wanted = set(after_final_endings)
    finals = {at for at, position in enumerate(positions) if position in wanted}

    quoted = {at for run in _QUOTATION.finditer(seen) for at in range(run.start() + 1, run.end())}
    ends = set(_possible_ends(seen, finals)) - quoted
    line_ends = {found.start() for found in _LINE_BREAK.finditer(seen)}
    edges = [0]
    for end in sorted(ends | line_ends):
        if end in line_ends or seen[edges[-1] : end].lstrip() not in _LIST_LETTERS:
            edges.append(end)
    spans = pairwise(positions[at] for at in (*edges, len(seen)))
    return [sentence for start, end in spans if (sentence := text[start:end].strip())]


def _possible_ends(text: str, finals: set[int]) -> Iterator[int]:
    for stop in _STOP.finditer(text):
        start, end = stop.span()
        carries_on = _QUOTING_PARTICLE if _FULL_STOP.fullmatch(stop[0]) else _CARRIES_ON
        if carries_on.match(text, end):
            continue
        following = text[end : end + 1]
        if start in finals and stop[0][-1] not in _CLOSERS and following.isalpha():
            yield end  # 간다.그리고
        elif following.isspace() and not (stop[0] == "." and _dot_ends_nothing(text, start)):
            yield end
    for position in finals:
        found = _AFTER_ENDING.match(text, position)
        if found and not _CARRIES_ON.match(text, found.end()):
            yield found.end()


def _dot_ends_nothing(text: str, dot: int) -> bool:
    before = text[max(0, dot - _LOOK_BACK) : dot]
    return bool(_DOT_ENDS_NOTHING.search(before) or _ABBREVIATION_DOT.match(text, dot))
