"""An interpolated Kneser-Ney n-gram model, with the three discounts of Chen and Goodman (1998).

KenLM needs a compiler, and NLTK's model runs in plain Python, which is too slow for this much text.
"""

import numpy as np
from numpy.typing import NDArray

from kotok.compare.language_models.streams import Bits, Integers, Stream

ORDER = 5
_MIN_DISCOUNT = 0.1


def line_bits(train: Stream, test: Stream) -> Bits:
    """Return the bits of each line of `test`, with its line end."""
    return test.sum_by_line(token_bits(train, test))


def token_bits(train: Stream, test: Stream) -> Bits:
    """Return the bits of each id of `test` except the first. A context stays inside its line."""
    size = train.line_end + 1
    ids = np.concatenate([train.ids, test.ids[1:]])
    previous, targets = ids[:-1], ids[1:]
    trained = len(train.ids) - 1
    history = _history_lengths(previous == train.line_end)

    # Each array gives a number to the gram, or the context, that ends at each position.
    contexts, grams = np.zeros_like(targets), targets
    probabilities = np.full(len(targets) - trained, 1 / size)
    for order in range(1, ORDER + 1):
        fits = history >= order - 1
        counted = fits[:trained].copy()
        if order < ORDER:
            longer_contexts = previous if order == 1 else np.roll(grams, 1)
            # The grams that would reach into the line before share a context that is never counted.
            longer_contexts = np.where(history < order, longer_contexts.max() + 1, longer_contexts)
            longer_grams = np.unique(longer_contexts * size + targets, return_inverse=True)[1]
            # A gram counts once for each token that comes before it. One that starts a line has no
            # such token, so it counts each time.
            counted &= _one_of_each(longer_grams[:trained]) | (history[:trained] < order)
        counts = np.bincount(grams[:trained][counted], minlength=grams.max() + 1)
        mixed = _interpolate(counts, grams, contexts, probabilities)
        probabilities = np.where(fits[trained:], mixed, probabilities)
        contexts, grams = longer_contexts, longer_grams
    bits: Bits = -np.log2(probabilities)
    return bits


def _history_lengths(starts_line: NDArray[np.bool_]) -> Integers:
    """Count the ids before each position in its line. The start of the line counts as one."""
    positions = np.arange(len(starts_line))
    return positions - np.maximum.accumulate(positions * starts_line) + 1


def _one_of_each(numbers: Integers) -> NDArray[np.bool_]:
    """Return a mask that is true at one position of each different number."""
    positions = np.arange(len(numbers))
    chosen = np.zeros(numbers.max() + 1, np.int64)
    chosen[numbers] = positions
    is_chosen: NDArray[np.bool_] = chosen[numbers] == positions
    return is_chosen


def _interpolate(
    counts: Integers, grams: Integers, contexts: Integers, shorter: NDArray[np.float64]
) -> NDArray[np.float64]:
    """Mix one order with `shorter`, the probabilities of the test positions at the order below."""
    test_grams, test_contexts = grams[-len(shorter) :], contexts[-len(shorter) :]
    context_of = np.zeros(len(counts), np.int64)
    context_of[grams] = contexts
    discounts = _discounts(counts)[np.minimum(counts, 3)]
    totals = np.bincount(context_of, counts)[test_contexts]
    spare = np.bincount(context_of, discounts)[test_contexts]
    kept = counts[test_grams] - discounts[test_grams]
    return np.where(totals > 0, (kept + spare * shorter) / np.maximum(totals, 1), shorter)


def _discounts(counts: Integers) -> NDArray[np.float64]:
    """Return what to take from a count of 0, 1, 2, and 3 or more."""
    grams_with = np.bincount(np.minimum(counts, 5), minlength=6) + 1
    base = grams_with[1] / (grams_with[1] + 2 * grams_with[2])
    estimates = [n - (n + 1) * base * grams_with[n + 1] / grams_with[n] for n in (1, 2, 3)]
    return np.array([0, *np.maximum(estimates, _MIN_DISCOUNT)])
