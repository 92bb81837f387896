"""Scores a tokenizer by a Kneser-Ney n-gram model of its tokens, in bits a character."""

from itertools import chain

import numpy as np
from numpy.typing import NDArray

import kotok

_ORDER = 5

Numbers = NDArray[np.int64]


def bits_a_character(tokenizer: kotok.Tokenizer, train: list[str], test: list[str]) -> float:
    """The model is interpolated, with the three discounts of Chen and Goodman (1998)."""
    train_ids = _stream(tokenizer, train)
    ids = np.concatenate([train_ids, _stream(tokenizer, test)])
    trained = len(train_ids)
    vocab_size = tokenizer.vocab_size + 1

    # grams[n][i] numbers the n tokens that end at position i.
    grams = [np.zeros_like(ids), ids]
    for _ in range(_ORDER - 1):
        grams.append(np.unique(np.roll(grams[-1], 1) * vocab_size + ids, return_inverse=True)[1])

    probabilities = np.full(len(ids) - trained, 1 / vocab_size)
    for order in range(1, _ORDER + 1):
        gram, context = grams[order], np.roll(grams[order - 1], 1)
        seen = gram[:trained]
        if order < _ORDER:  # a shorter gram counts once for each token that comes before it
            longer = grams[order + 1][:trained]
            seen = _value_of_each(longer, seen)[np.bincount(longer) > 0]
        counts = np.bincount(seen, minlength=gram.max() + 1)
        discounts = _discounts(counts)[np.minimum(counts, 3)]
        context_of = _value_of_each(gram, context)
        totals = np.bincount(context_of, counts)[context[trained:]]
        spare = np.bincount(context_of, discounts)[context[trained:]]
        mixed = (counts - discounts)[gram[trained:]] + spare * probabilities
        probabilities = np.where(totals > 0, mixed / np.maximum(totals, 1), probabilities)
    return float(-np.log2(probabilities).sum() / sum(map(len, test)))


def _stream(tokenizer: kotok.Tokenizer, texts: list[str]) -> Numbers:
    """Join the ids of all texts, with an id of its own after each text."""
    rows = ([*ids, tokenizer.vocab_size] for ids in tokenizer.encode_batch(texts))
    return np.fromiter(chain.from_iterable(rows), np.int64)


def _value_of_each(keys: Numbers, values: Numbers) -> Numbers:
    """Return a table from key to value. Equal keys must have equal values."""
    table = np.zeros(keys.max() + 1, np.int64)
    table[keys] = values
    return table


def _discounts(counts: Numbers) -> NDArray[np.float64]:
    """Return what to take from a count of 0, 1, 2, and 3 or more."""
    grams_with = np.bincount(np.minimum(counts, 5), minlength=6) + 1
    base = grams_with[1] / (grams_with[1] + 2 * grams_with[2])
    estimates = [n - (n + 1) * base * grams_with[n + 1] / grams_with[n] for n in (1, 2, 3)]
    return np.array([0, *np.maximum(estimates, 0.1)])
