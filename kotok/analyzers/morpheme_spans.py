"""Finds the spans of morphemes in a text, for analyzers that give only their forms."""

import difflib
from collections.abc import Sequence
from itertools import islice, pairwise

from kotok.hangul import compatibility_jamo
from kotok.text.jamo import is_syllable


def find_spans(text: str, forms: Sequence[str]) -> list[tuple[int, int]]:
    """Return the span of each form. The comparison uses jamo, so 간 holds both 가 and ㄴ."""
    # For each jamo of the text, the position of the character that it is part of.
    positions = [position for position, char in enumerate(text) for _ in _as_jamo(char)]
    form_jamo = [_as_jamo(form) for form in forms]

    # For each jamo of the forms, the span of the text's jamo that it stands for.
    sources: list[tuple[int, int]] = []
    matcher = difflib.SequenceMatcher(None, _as_jamo(text), "".join(form_jamo), autojunk=False)
    for _, start, end, form_start, form_end in matcher.get_opcodes():
        if end - start == form_end - form_start:
            sources += pairwise(range(start, end + 1))
        else:
            sources += [(start, end)] * (form_end - form_start)

    spans = []
    remaining_sources = iter(sources)
    end = 0
    for jamo in form_jamo:
        written = [span for span in islice(remaining_sources, len(jamo)) if span[0] < span[1]]
        start = end  # a form that is not written in the text gets an empty span
        if written:
            start, end = positions[written[0][0]], positions[written[-1][1] - 1] + 1
        spans.append((start, end))

    # Syllables that are in no form belong to the form before them: 달아서 gives 달 and 아.
    extended = []
    for (start, end), (next_start, _) in pairwise([*spans, (len(text), len(text))]):
        while start < end < next_start and is_syllable(text[end]):
            end += 1
        extended.append((start, end))
    return extended


def _as_jamo(text: str) -> str:
    return compatibility_jamo(text).replace(" ", "")
