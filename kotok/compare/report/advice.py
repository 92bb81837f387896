"""Recommends a tokenizer from the scores. The advice states the rule that chose it."""

from kotok.compare.results import Results, TokenizerResult
from kotok.compare.scores import ALL
from kotok.text.display import visible

_MIN_ROUND_TRIP_PERCENT = 99.9
_MIN_NOUN_EDGES = 0.95
# Cutting between all syllables keeps every noun edge too, so the length needs a limit.
_MAX_LENGTH_RATIO = 1.75


def advice(results: Results) -> list[str]:
    """Return the paragraphs of the advice, or none if there is nothing to choose between."""
    if len(results.measured) < 2:
        return []
    gold = results.text_names("gold")[0]
    lossless = [
        result
        for result in results.measured
        if (result.value("round_trip_percent") or 0) >= _MIN_ROUND_TRIP_PERCENT
    ]
    if not lossless:
        return [f"No tokenizer decodes {_MIN_ROUND_TRIP_PERCENT}% of the lines without a change."]
    lossless.sort(key=lambda result: (_length(result), result.value("vocab_size")))
    shortest = lossless[0]
    keepers = [
        result
        for result in lossless
        if (result.value("noun_edges", gold) or 0) >= _MIN_NOUN_EDGES
        and _length(result) < _MAX_LENGTH_RATIO * _length(shortest)
    ]
    fewest = f"For the fewest tokens with no text lost, use {_describe(shortest, gold)}."
    enough_edges = f"{_MIN_NOUN_EDGES:.0%} of noun edges"
    if not keepers:
        return [fewest, f"No tokenizer of a similar length keeps {enough_edges}."]
    if keepers[0] is shortest:
        return [f"{fewest} It also keeps nouns apart from their particles."]
    return [
        f"To keep nouns apart from their particles, use {_describe(keepers[0], gold)}. It is the "
        f"shortest that loses no text and keeps {enough_edges}.",
        fewest,
    ]


def _length(result: TokenizerResult) -> float:
    return result.scores["tokens_per_eojeol", ALL].value


def _describe(result: TokenizerResult, gold: str) -> str:
    facts = [f"{_length(result):.2f} tokens per eojeol"]
    if (edges := result.value("noun_edges", gold)) is not None:
        facts.append(f"{edges:.1%} of noun edges")
    return f"{visible(result.name)} ({', '.join(facts)})"
