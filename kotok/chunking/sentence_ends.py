"""Finds the ends of sentences only in the parts of a text where a chunk needs them."""

from bisect import bisect, bisect_left

from kotok.analyzers.mecab import MecabAnalyzer
from kotok.analyzers.sentences.lines import LINE, LINE_BREAK, Span, joined_lines
from kotok.text.characters import is_inside_character
from kotok.text.jamo import join_syllables


class SentenceEnds:
    """The ends of the spans that `sentence_spans(text, join_lines=True)` gives.

    The sentence rules are far slower than encoding. But they read each passage alone, and a
    sentence always ends where a passage does. A passage is a line and the lines that continue it.
    """

    def __init__(self, text: str) -> None:
        self._text = text
        self._analyzer = MecabAnalyzer()
        composed, positions = join_syllables(text)
        lines = [line.span() for line in LINE.finditer(composed)]
        self._passages = joined_lines(composed, lines, self._analyzer)
        if positions:
            self._passages = [(positions[start], positions[end]) for start, end in self._passages]
        self._passage_ends = [end for _, end in self._passages]
        self._found: dict[Span, list[int]] = {}

    def between(self, start: int, end: int) -> list[int]:
        """Return the ends that lie after `start`, and not after `end`."""
        first, last = bisect(self._passage_ends, start), bisect_left(self._passage_ends, end)
        found: list[int] = []
        for passage in self._passages[first : last + 1]:
            if passage[0] < end:
                ends = self._ends_in(passage)
                found += ends[bisect(ends, start) : bisect(ends, end)]
        return found

    def has(self, position: int) -> bool:
        """Whether a sentence ends at this end of a line."""
        passage = self._passages[bisect_left(self._passage_ends, position)]
        if position == passage[1]:
            return self._is_between_characters(position)
        return bool(self.between(position - 1, position))

    def _ends_in(self, passage: Span) -> list[int]:
        if passage not in self._found:
            start, end = passage
            line = LINE_BREAK.sub(" ", self._text[start:end])
            ends = (start + span[1] for span in self._analyzer.sentence_spans(line))
            self._found[passage] = list(filter(self._is_between_characters, ends))
        return self._found[passage]

    def _is_between_characters(self, position: int) -> bool:
        is_before_space = self._text.startswith((" ", "\n"), position)  # the usual case, and quick
        return is_before_space or not is_inside_character(self._text, position)
