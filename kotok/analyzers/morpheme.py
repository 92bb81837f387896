"""Morphemes, and the slices of the text that hold them."""

from collections.abc import Iterable, Sequence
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

    # This is not a field, because programs unpack a morpheme into five names.
    @property
    def parts(self) -> tuple["Morpheme", ...]:
        """The morphemes that a compound noun is made of. Any other morpheme has none.

        Example:
            >>> (compound,) = kotok.analyzer().morphemes("고속도로")
            >>> [(part.form, part.start, part.end) for part in compound.parts]
            [('고속', 0, 2), ('도로', 2, 4)]
        """
        return ()


class Compound(Morpheme):
    """A morpheme that has parts. `with_parts` makes one."""

    parts: tuple[Morpheme, ...] = ()

    def __repr__(self) -> str:
        return f"{repr(Morpheme(*self)).removesuffix(')')}, parts={self.parts!r})"


def with_parts(morpheme: Morpheme, parts: Sequence[Morpheme]) -> Morpheme:
    if not parts:
        return morpheme
    compound = Compound(*morpheme)
    compound.parts = tuple(parts)
    return compound


def moved(morpheme: Morpheme, positions: Sequence[int]) -> Morpheme:
    """Return a morpheme whose start and end, and those of its parts, are looked up in a table."""
    form, tag, start, end, lemma = morpheme
    parts = [moved(part, positions) for part in morpheme.parts]
    return with_parts(Morpheme(form, tag, positions[start], positions[end], lemma), parts)


def shifted(morpheme: Morpheme, shift: int) -> Morpheme:
    return moved(morpheme, range(shift, shift + morpheme.end + 1))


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
