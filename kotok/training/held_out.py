"""Tells how many tokens an extension saves on texts that it has not learned from.

The tokenizer that the user gets learns from every text, whether there is a report or not. So the
report learns a second time, from the counts less those of the held-out texts.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Mapping

from kotok._util.progress import stopwatch, tell
from kotok.corpus import Reader
from kotok.tokenizer import Tokenizer
from kotok.training.sampling_reader import SamplingReader

Counts = Mapping[str, int]
Sizes = Callable[[int], Tokenizer]
"""Returns an extension with at most that many of its new pieces, the best ones."""

_ENOUGH_CHARS = 2000
_SIZES = 3  # each is half of the one before
_NOT_MEASURED = "The saving was not measured, because"


def report_saving(
    reader: Reader,
    base: Tokenizer,
    add: int,
    counts: Counts,
    count: Callable[[list[str]], Counts],
    learn: Callable[[Counts], Sizes],
) -> None:
    """Tell the saving at a few sizes, if `reader` is a `SamplingReader` that has been read.

    Args:
        add: How many new pieces were asked for.
        counts: The unit counts of the whole corpus.
        count: Counts the units of some texts in the same way.
        learn: Extends `base` from unit counts.
    """
    if not (isinstance(reader, SamplingReader) and add):
        return
    if reader.tally.counts_files:
        tell(f"{_NOT_MEASURED} saved counts have no texts to hold out; use `kotok compare`", True)
        return
    held_out = reader.held_out()
    if not held_out:
        tell(f"{_NOT_MEASURED} the corpus is one text, so none can be held out", True)
        return
    if (rest := _without(held_out, counts, count)) is None:
        tell(
            f"{_NOT_MEASURED} the memory cap left out a part of the texts; allow more memory", True
        )
        return
    with stopwatch("Measuring the saving on held-out texts", True):
        sizes = learn(rest)
        savings = _savings(base, list(held_out), add, sizes)
    if max(savings):
        tell(_describe(held_out, savings), True)
    else:
        tell(f"{_NOT_MEASURED} the texts that were not held out give no new piece", True)


def _without(
    texts: Counter[str], counts: Counts, count: Callable[[list[str]], Counts]
) -> Counts | None:
    """Return `counts` less those of `texts`, or None if `counts` lacks some of their units."""
    texts_by_weight = defaultdict(list)
    for text, weight in texts.items():
        texts_by_weight[weight].append(text)
    rest = dict(counts)
    for weight, group in texts_by_weight.items():
        for unit, times in count(group).items():
            left = rest.pop(unit, 0) - weight * times
            if left < 0:
                return None
            if left:
                rest[unit] = left
    return rest


def _savings(base: Tokenizer, texts: list[str], add: int, sizes: Sizes) -> dict[int, float]:
    """Return the share of the tokens that is saved, by the number of new pieces."""

    def length(tokenizer: Tokenizer) -> int:
        return sum(map(len, tokenizer.encode_batch(texts)))

    base_length = length(base) or 1
    savings = {}
    for _ in range(_SIZES):
        tokenizer = sizes(add)
        added = tokenizer.vocab_size - base.vocab_size
        savings[added] = 1 - length(tokenizer) / base_length
        if not (add := added // 2):
            break
    return savings


def _describe(texts: Collection[str], savings: dict[int, float]) -> str:
    figures = [f"{share:.1%} with {size:,}" for size, share in savings.items()]
    figures[0] += " new piece" if max(savings) == 1 else " new pieces"
    count = "1 held-out text" if len(texts) == 1 else f"{len(texts):,} held-out texts"
    caution = "The lines of one document are alike, so new documents may save less."
    if sum(map(len, texts)) < _ENOUGH_CHARS:
        caution = "That is too little text for a reliable figure."
    return f"Tokens saved on {count}: {', '.join(figures)}. {caution}"
