"""Joins the nouns of a run into compounds. cpp/compounds.h is the twin.

A run is a series of nouns with nothing between them. In counts, it is one entry with a mark between
its morphemes, and any other unit is a run of one morpheme.
"""

from collections import Counter
from collections.abc import Collection, Container, Iterator, Mapping, Sequence

from kotok.text.marks import MARK


def join_compounds(run: Sequence[str], compounds: Container[str], longest: int) -> Iterator[str]:
    """Yield the units of a run of nouns. From the left, the longest compound becomes one unit.

    No compound has more than `longest` characters.
    """
    start = 0
    while start < len(run):
        unit, unit_end = run[start], start + 1
        text = unit
        for end in range(start + 1, len(run)):
            text += run[end]
            if len(text) > longest:
                break
            if text in compounds:
                unit, unit_end = text, end + 1
        yield unit
        start = unit_end


def count_units(run_counts: Mapping[str, int], compounds: Collection[str] = ()) -> Counter[str]:
    """Turn the counts of marked runs of nouns into those of the units that encoding would make."""
    known, longest = set(compounds), max(map(len, compounds), default=0)
    counts: Counter[str] = Counter()
    for marked, count in run_counts.items():
        for unit in join_compounds(morphemes_of(marked), known, longest):
            counts[unit] += count
    return counts


def count_whole_runs(run_counts: Mapping[str, int]) -> Counter[str]:
    """Take the marks out, so that a learner may join any neighbours in a run."""
    counts: Counter[str] = Counter()
    for marked, count in run_counts.items():
        if run := marked.replace(MARK, ""):
            counts[run] += count
    return counts


def morphemes_of(marked: str) -> list[str]:
    return [morpheme for morpheme in marked.split(MARK) if morpheme]
