"""Morphemes, and the slices of the text that hold them."""

from collections.abc import Iterable
from typing import NamedTuple

SEJONG_STEM_TAGS = ("V", "XSV", "XSA")


class Morpheme(NamedTuple):
    """One morpheme of a text.

    Morphemes that share a syllable have spans that overlap. A morpheme that is not written in the
    text, such as the 이 of 사과다, may have an empty span.

    Attributes:
        form: The morpheme as the analyzer writes it. For 갔, an analyzer may give 가 and 았.
        tag: The part of speech, in the analyzer's own tag set.
        start: Where the morpheme starts in the text, in characters.
        end: Where the morpheme ends in the text, in characters.
        lemma: The dictionary form, such as 가다.

    Example:
        >>> morpheme = kotok.analyzer().morphemes("학교에 갔다")[2]
        >>> morpheme.form, morpheme.start, morpheme.end, morpheme.lemma
        ('갔', 4, 5, '가다')
    """

    form: str
    tag: str
    start: int
    end: int
    lemma: str


class Slice(NamedTuple):
    """A span of the text, with the morphemes in it."""

    start: int
    end: int
    morphemes: list[Morpheme]


def slices(morphemes: Iterable[Morpheme]) -> list[Slice]:
    """Group morphemes that overlap, so that no edge of a slice lies inside a morpheme."""
    groups: list[Slice] = []
    for morpheme in morphemes:
        if morpheme.start >= morpheme.end:
            continue
        group = Slice(morpheme.start, morpheme.end, [morpheme])
        while groups and group.start < groups[-1].end:
            start, end, earlier = groups.pop()
            earlier.extend(group.morphemes)
            group = Slice(min(start, group.start), max(end, group.end), earlier)
        groups.append(group)
    return groups


def dictionary_form(form: str, tag: str, stem_tags: tuple[str, ...] = SEJONG_STEM_TAGS) -> str:
    """Add 다 to the stem of a verb or an adjective, whose tag starts with one of `stem_tags`."""
    return form + "다" if tag.startswith(stem_tags) else form
