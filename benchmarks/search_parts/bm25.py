"""BM25 with Lucene's weights, and nDCG@10."""

import math
from array import array
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

import numpy as np

K1 = 1.2
B = 0.75
DEPTH = 10


class Index:
    """An inverted index over the terms of each passage."""

    def __init__(self, passages: Iterable[list[str]]) -> None:
        # For each term: a passage's number, the term's count in it, the next number, and so on.
        self._postings: dict[str, array[int]] = defaultdict(lambda: array("i"))
        lengths = []
        for number, terms in enumerate(passages):
            lengths.append(len(terms))
            for term, count in Counter(terms).items():
                self._postings[term].extend((number, count))
        mean_length = sum(lengths) / len(lengths) or 1
        self._half_saturation = K1 * (1 - B + B * np.array(lengths) / mean_length)

    def search(self, terms: list[str]) -> list[int]:
        """Return the numbers of the best passages that have a term. The earlier wins a tie."""
        size = len(self._half_saturation)
        scores = np.zeros(size)
        for term, times in Counter(terms).items():
            if term in self._postings:
                numbers, counts = np.asarray(self._postings[term]).reshape(-1, 2).T
                idf = math.log(1 + (size - len(numbers) + 0.5) / (len(numbers) + 0.5))
                scores[numbers] += times * idf * counts / (counts + self._half_saturation[numbers])
        lowest_of_best = np.partition(scores, -min(DEPTH, size))[-min(DEPTH, size)]
        best = np.flatnonzero((scores >= lowest_of_best) & (scores > 0))
        return list(map(int, best[np.argsort(-scores[best], kind="stable")][:DEPTH]))


def ndcg(ranking: Sequence[str], grades: dict[str, int]) -> float:
    """The gain of a passage is its grade, as in trec_eval, which BEIR uses."""
    found = [grades.get(passage, 0) for passage in ranking]
    return _discounted_gain(found) / _discounted_gain(sorted(grades.values(), reverse=True))


def _discounted_gain(grades: list[int]) -> float:
    return sum(grade / math.log2(rank + 1) for rank, grade in enumerate(grades[:DEPTH], 1))
