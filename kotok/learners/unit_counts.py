"""Checks the counts that a caller gives a learner."""

import re
import reprlib
from collections.abc import Mapping
from itertools import filterfalse
from numbers import Integral

from kotok.errors import KotokError, warn
from kotok.learners.base import Constraints
from kotok.text.chunks import WHITE_SPACE

# sentencepiece adds counts up in 64 bits.
_MAX_COUNT = 10**15

_UNIT = re.compile(f" ?[^{WHITE_SPACE}\ud800-\udfff]+")
_MARKED_UNIT = re.compile("▁[^▁]")


def check_unit_counts(
    unit_counts: Mapping[str, int], constraints: Constraints
) -> Mapping[str, int]:
    """Raise for a bad entry. There may be millions, so the loops run in C until one is bad.

    Return the counts as Python's numbers, since sums of NumPy's can overflow.
    """
    if constraints.from_corpus:
        return unit_counts
    if not isinstance(unit_counts, Mapping):
        raise KotokError(
            f"learn got {reprlib.repr(unit_counts)}; give a dict from each unit to its count"
        )
    _check_units(unit_counts)
    _check_counts(unit_counts)
    marked_unit = next(filter(_MARKED_UNIT.match, unit_counts), None)
    if marked_unit and constraints.layout.folds and all(unit[0] != " " for unit in unit_counts):
        warn(
            f"the ▁ of {reprlib.repr(marked_unit)} is read as text, and no piece will hold it; "
            "to mark the start of a word, put a space in its place"
        )
    return dict(zip(unit_counts, map(int, unit_counts.values()), strict=True))


def _check_units(unit_counts: Mapping[str, int]) -> None:
    try:
        bad_units = list(filterfalse(_UNIT.fullmatch, unit_counts))
    except TypeError:
        bad_units = [unit for unit in unit_counts if not isinstance(unit, str)]
    if bad_units:
        raise KotokError(
            f"{reprlib.repr(bad_units[0])} is not a unit; give text with no lone surrogate, and "
            "no white space except one space at its start"
        )


def _check_counts(unit_counts: Mapping[str, int]) -> None:
    counts = unit_counts.values()
    are_whole = all(issubclass(kind, Integral) for kind in set(map(type, counts)))
    if are_whole and min(counts, default=1) >= 1 and max(counts, default=1) <= _MAX_COUNT:
        return
    for unit, count in unit_counts.items():
        if not (isinstance(count, Integral) and 1 <= count <= _MAX_COUNT):
            raise KotokError(
                f"the count of {reprlib.repr(unit)} is {reprlib.repr(count)}; "
                f"give a whole number from 1 up to {_MAX_COUNT:,}"
            )
