"""Finds where sentences end: at line breaks, at closing punctuation, and after final endings."""

import re
from collections.abc import Iterator
from itertools import pairwise

from kotok.text.jamo import join_syllables

_LINE_BREAK = re.compile("[\n\r\u2028\u2029]")
_CLOSERS = "\"'”’)\\]」』》〉"
_TRAILING = f"[{_CLOSERS}~^;ㄱ-ㅣ]*"
_STOP = re.compile(f"(?<![.!?。…])[.!?。！？…]+{_TRAILING}")
_AFTER_ENDING = re.compile(f"{_TRAILING}(?=\\s)")
_QUOTATION = re.compile(r'"[^"\n]{1,400}"|“[^“”\n]{1,400}”|‘[^‘’\n]{1,400}’|\([^()\n]{1,400}\)')

# Words that continue a sentence after a quotation, a question or a clause with no punctuation.
_CONTINUATION = re.compile(r"\s*(?:(?:이?라|하|했)?(?:고|며|면서|는|던|더니)\b|싶|[a-z]+(?!\w)|,)")
# After a full stop, only these particles continue the sentence, since they never start one.
_QUOTING_PARTICLE = re.compile(r"\s*이?라(?:고|며|면서|는)\b")
_FULL_STOP = re.compile(f"[.。]{_TRAILING}(?<![{_CLOSERS}])")  # with no closing quote

# A dot after these is part of a date, a list number, an initial or a title.
_BEFORE_INNER_DOT = re.compile(r"(?:\d|(?<![A-Za-z])(?:[A-Za-z]|Mrs?|Ms|Dr|Prof|St|Jr|No|vs))$")
_ABBREVIATION_DOT = re.compile(r"(?<=[A-Za-z])\.\s+[a-z]+(?!\w)")  # as in "etc. and"
_LIST_MARKERS = frozenset(f"{letter}." for letter in "가나다라마바사아자차카타파하")


def split_sentences(text: str, after_final_endings: set[int]) -> list[str]:
    """Return the sentences. `after_final_endings` holds positions in `text`."""
    composed, changed_positions = join_syllables(text)
    positions = changed_positions or range(len(text) + 1)
    finals = {i for i, position in enumerate(positions) if position in after_final_endings}

    ends = set(_possible_ends(composed, finals))
    for quotation in _QUOTATION.finditer(composed):
        ends -= set(range(quotation.start() + 1, quotation.end()))
    line_ends = {line_break.start() for line_break in _LINE_BREAK.finditer(composed)}
    edges = [0]
    for end in sorted(ends | line_ends):
        if end in line_ends or composed[edges[-1] : end].lstrip() not in _LIST_MARKERS:
            edges.append(end)
    spans = pairwise(positions[edge] for edge in (*edges, len(composed)))
    sentences = (text[start:end].strip() for start, end in spans)
    return [sentence for sentence in sentences if sentence]


def _possible_ends(text: str, after_final_endings: set[int]) -> Iterator[int]:
    for stop in _STOP.finditer(text):
        start, end = stop.span()
        continuation = _QUOTING_PARTICLE if _FULL_STOP.fullmatch(stop[0]) else _CONTINUATION
        if continuation.match(text, end):
            continue
        following = text[end : end + 1]
        if start in after_final_endings and stop[0][-1] not in _CLOSERS and following.isalpha():
            yield end  # the space is missing, as in 간다.그리고
        elif following.isspace() and not (stop[0] == "." and _is_inner_dot(text, start)):
            yield end
    for position in after_final_endings:
        trailing = _AFTER_ENDING.match(text, position)
        if trailing and not _CONTINUATION.match(text, trailing.end()):
            yield trailing.end()


def _is_inner_dot(text: str, position: int) -> bool:
    before = text[max(0, position - 6) : position]  # enough for the longest title
    return bool(_BEFORE_INNER_DOT.search(before) or _ABBREVIATION_DOT.match(text, position))
