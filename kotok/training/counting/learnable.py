"""The counts that a learner gets."""

from collections.abc import Collection, Mapping
from typing import Any, NamedTuple

from kotok.errors import KotokError, warn
from kotok.stages.layout import Layout
from kotok.training.counting import budget
from kotok.training.counting.table import CountTable
from kotok.training.counting.unit_counter import UnitCounter

_SHOWN_WORDS = 10


class Learnable(NamedTuple):
    counts: Mapping[str, int]
    record: dict[str, Any]
    """What the tokenizer file says of them."""

    @classmethod
    def of(cls, counts: Mapping[str, int], **notes: Any) -> "Learnable":
        return cls(counts, {"units": sum(counts.values()), "unit_types": len(counts), **notes})


def learnable_counts(
    table: CountTable,
    counter: UnitCounter,
    layout: Layout,
    memory: int | None,
    growth: int,
    new_words: Collection[str],
    spans_spaces: bool = False,
) -> Learnable:
    """Under a cap, the rarest units may have to go. `growth` is as in `budget`."""
    record: dict[str, Any] = {}
    if unused := _unused_words(table, counter, new_words):
        record["unused_user_words"] = unused
        listed = ", ".join(unused[:_SHOWN_WORDS])
        if unused[_SHOWN_WORDS:]:
            listed += ", … (the tokenizer file lists all, as unused_user_words)"
        warn(
            f"{len(unused):,} of {len(new_words):,} user words never took effect, since the "
            f"corpus lacks them or has them only inside other words: {listed}"
        )
    rarest = 1
    if memory is not None:
        stage, words = counter.pre_tokenizer.name, len(counter.words)
        rarest = budget.rarest_count_that_fits(table.items(), memory, stage, words, growth)
    counts = table.take(rarest)
    if not counts:
        raise KotokError("no unit of the corpus is frequent enough for this memory; allow more")
    if rarest > 1:
        record["rarest_unit"] = rarest
        warn(
            f"to stay within the memory, units seen fewer than {rarest:,} times were not learned "
            "from; allow more memory to learn from all"
        )
    return Learnable.of(counter.as_the_model_sees(counts, layout, spans_spaces), **record)


def _unused_words(table: CountTable, counter: UnitCounter, words: Collection[str]) -> list[str]:
    unused = {counter.spelled(word): word for word in words}
    for unit, _ in table.items() if unused else ():
        unused.pop(unit.removeprefix(" "), None)
    return list(unused.values())
