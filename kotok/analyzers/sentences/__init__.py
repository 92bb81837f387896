"""Finds where sentences end: at line breaks, at stops, and after final endings.

A stop is a run of `.`, `!`, `?` or `…`. Every rule looks at a bounded part of the text, so the time
is linear.
"""

from collections.abc import Iterator
from itertools import pairwise

from kotok.analyzers.sentences.endings import Tagger
from kotok.analyzers.sentences.ends import sentence_ends
from kotok.analyzers.sentences.lines import LINE, LINE_BREAK, joined_lines
from kotok.text.jamo import join_syllables


def find_sentences(text: str, tagger: Tagger, join_lines: bool) -> list[tuple[int, int]]:
    """Return the span of each sentence. Only white space lies outside the spans."""
    composed, positions = join_syllables(text)
    spans = _spans_in_composed_text(composed, tagger, join_lines)
    if positions is None:
        return list(spans)
    return [(positions[start], positions[end]) for start, end in spans]


def _spans_in_composed_text(
    text: str, tagger: Tagger, join_lines: bool
) -> Iterator[tuple[int, int]]:
    lines = [line.span() for line in LINE.finditer(text)]
    if join_lines:
        lines = joined_lines(text, lines, tagger)
    for line_start, line_end in lines:
        line = LINE_BREAK.sub(" ", text[line_start:line_end])
        for start, end in pairwise([0, *sentence_ends(line, tagger), len(line)]):
            if sentence := line[start:end].lstrip():
                yield line_start + end - len(sentence), line_start + end
