"""Turns the figures into a choice, by a rule that the advice itself states."""

from kotok.compare.results import Results, TokenizerResult
from kotok.compare.scores import ALL
from kotok.text.display import visible

_MIN_ROUND_TRIP_PERCENT = 99.9
_MIN_NOUN_EDGES = 0.95
# Cutting between all syllables keeps every edge too.
_MAX_LENGTH_RATIO = 1.75


def advice(results: Results) -> list[str]:
    if len(results.measured) < 2:
        return []
    gold = results.texts("gold")[0]
    lossless = [
        entry
        for entry in results.measured
        if (entry.value("round_trip_percent") or 0) >= _MIN_ROUND_TRIP_PERCENT
    ]
    if not lossless:
        return [f"None of these gives back {_MIN_ROUND_TRIP_PERCENT}% of the lines unchanged."]
    lossless.sort(key=lambda entry: (_length(entry), entry.value("vocab_size")))
    shortest = lossless[0]
    keepers = [
        entry
        for entry in lossless
        if (entry.value("noun_edges", gold) or 0) >= _MIN_NOUN_EDGES
        and _length(entry) < _MAX_LENGTH_RATIO * _length(shortest)
    ]
    fewest = f"For the fewest tokens with no text lost, use {_described(shortest, gold)}."
    if not keepers:
        return [fewest, f"None that is nearly as short keeps {_MIN_NOUN_EDGES:.0%} of noun edges."]
    if keepers[0] is shortest:
        return [f"{fewest} It also keeps nouns apart from their particles."]
    return [
        f"To keep nouns apart from their particles, use {_described(keepers[0], gold)}. It is the "
        f"shortest that loses no text and keeps {_MIN_NOUN_EDGES:.0%} of noun edges.",
        fewest,
    ]


def _length(entry: TokenizerResult) -> float:
    return entry.figures["tokens_per_eojeol", ALL].value


def _described(entry: TokenizerResult, gold: str) -> str:
    facts = [f"{_length(entry):.2f} tokens an eojeol"]
    if (edges := entry.value("noun_edges", gold)) is not None:
        facts.append(f"{edges:.1%} of noun edges")
    return f"{visible(entry.name)} ({', '.join(facts)})"
