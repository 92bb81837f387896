"""Counts a corpus for a learner, and reports the user words and units that go unused."""

from collections.abc import Collection, Mapping
from typing import Any, NamedTuple

from kotok._util.stored_counts import StoredCounts
from kotok.corpus import Reader
from kotok.errors import KotokError, warn
from kotok.stages.layout import Layout
from kotok.training.counting.phrase_cutting import cut_phrases, has_phrases
from kotok.training.counting.resources import (
    MAX_PHRASE_TABLE_BYTES,
    Resources,
    min_count_that_fits,
    share_that_fits,
)
from kotok.training.counting.run import count_corpus
from kotok.training.counting.table import CountTable
from kotok.training.counting.unit_counter import UnitCounter

_MAX_WORDS_SHOWN = 10


class LearnerInput(NamedTuple):
    """The unit counts that a learner gets, and what the tokenizer file records about them."""

    counts: Mapping[str, int]
    record: dict[str, Any]

    @classmethod
    def of(cls, counts: Mapping[str, int], **notes: Any) -> "LearnerInput":
        return cls(counts, {"units": sum(counts.values()), "unit_types": len(counts), **notes})


def count_for_learner(
    reader: Reader,
    counter: UnitCounter,
    resources: Resources,
    layout: Layout,
    memory_factor: float,
    new_words: Collection[str] = (),
    spans_spaces: bool = False,
) -> LearnerInput:
    """Count the corpus. Under a memory cap, phrases may be cut, and then rare units dropped.

    The learner needs `memory_factor` times the memory of plain BPE for each character. A warning
    lists the user words in `new_words` that never occur as a unit.
    """
    table = count_corpus(reader, counter, resources)
    record = _report_unused_words(table, counter, new_words)
    min_count = 1
    if resources.memory is not None:
        if has_phrases(counter):
            record |= _fit_phrases(table, counter, resources.memory, memory_factor, spans_spaces)
        min_count = min_count_that_fits(table.items(), resources.memory, counter, memory_factor)
    counts = table.take(min_count)
    if not counts:
        raise KotokError("even the most frequent units do not fit in the memory cap; allow more")
    if min_count > 1:
        record["rarest_unit"] = min_count
        warn(
            f"to stay within the memory cap, units seen fewer than {min_count:,} times were left "
            "out of training; allow more memory to learn from all units"
        )
    return LearnerInput.of(counter.as_the_model_sees(counts, layout, spans_spaces), **record)


def count_phrases(
    reader: Reader,
    counter: UnitCounter,
    resources: Resources,
    layout: Layout,
    words: Collection[str],
) -> LearnerInput:
    """The same for `bpe` across spaces, which reads its counts from disk. No unit is dropped."""
    table = count_corpus(reader, counter, resources, MAX_PHRASE_TABLE_BYTES)
    record = _report_unused_words(table, counter, words)
    blocks = table.store().blocks()
    as_seen = (counter.as_the_model_sees(dict(block), layout, True) for block in blocks)
    counts = StoredCounts(row for block in as_seen for row in block.items())
    return LearnerInput.of(counts, **record)


def _fit_phrases(
    table: CountTable, counter: UnitCounter, memory: int, memory_factor: float, spans_spaces: bool
) -> dict[str, Any]:
    """Cut phrases into words if they do not fit. Return what the file records of that."""
    share = share_that_fits(table.items(), memory, counter, memory_factor)
    if share >= 1:
        return {}
    if not spans_spaces:  # this learner gets only words in any case
        cut_phrases(table, counter, 0)
        return {}
    for kept_share in (share / 2, share / 8):  # the words need memory too
        cut_phrases(table, counter, kept_share)
        if share_that_fits(table.items(), memory, counter, memory_factor) >= 1:
            break
    warn(
        "to stay within the memory cap, most rare phrases were cut into words; allow more memory "
        "to learn from all phrases"
    )
    return {"phrases_cut": True}


def _report_unused_words(
    table: CountTable, counter: UnitCounter, new_words: Collection[str]
) -> dict[str, Any]:
    """Warn of the user words that never occur as a unit. Return what the file records of them."""
    record: dict[str, Any] = {}
    if unused := _unused_words(table, counter, new_words):
        record["unused_user_words"] = unused
        shown = ", ".join(unused[:_MAX_WORDS_SHOWN])
        if len(unused) > _MAX_WORDS_SHOWN:
            shown += ", … (the tokenizer file lists them all, as unused_user_words)"
        warn(
            f"{len(unused):,} of {len(new_words):,} user words never took effect, because the "
            f"corpus does not have them, or has them only inside other words: {shown}"
        )
    return record


def _unused_words(table: CountTable, counter: UnitCounter, words: Collection[str]) -> list[str]:
    unused = {counter.as_counted(word): word for word in words}
    if unused:
        for unit, _ in table.items():
            unused.pop(unit.removeprefix(" "), None)
    return list(unused.values())
