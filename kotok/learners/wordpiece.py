"""WordPiece's learner. No library has one that takes counts and repeats its result."""

import heapq
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from itertools import pairwise
from typing import Any

from kotok._util.arguments import check_flag
from kotok.learners.alphabet import split_scripts
from kotok.learners.base import Constraints
from kotok.learners.subwords import SubwordLearner
from kotok.models import WordPiece

Pair = tuple[str, str]

_FIRST_ROUND_PAIRS = 1000


class WordPieceLearner(SubwordLearner):
    """`wordpiece`: merges the pair with the highest f(xy) / (f(x) f(y)), again and again.

    That score is highest for the rarest text, which on a real corpus would take the whole
    vocabulary. So with `frequent_first`, only pairs above a count compete. That count starts at
    the 1,000th most frequent pair's, and falls by a quarter whenever no such pair is left.
    """

    name = "wordpiece"

    def __init__(
        self,
        vocab_size: int,
        *,
        min_count: int = 1,
        character_coverage: float | None = None,
        frequent_first: bool = True,
    ) -> None:
        super().__init__(vocab_size, min_count=min_count, character_coverage=character_coverage)
        check_flag("frequent_first", frequent_first)
        self.frequent_first = frequent_first

    def settings(self) -> dict[str, Any]:
        return {**super().settings(), "frequent_first": self.frequent_first}

    def _learn(
        self, fragments: Mapping[str, int], alphabet: list[str], room: int, constraints: Constraints
    ) -> WordPiece:
        corpus = _Corpus(split_scripts(fragments, constraints))
        merged: dict[str, None] = {}
        merges = self._merges(corpus, constraints.max_piece_chars)
        while len(merged) < room and (piece := next(merges, None)):
            merged[piece] = None
        return WordPiece([*constraints.white_space_pieces, *alphabet, *merged])

    def _merges(self, corpus: "_Corpus", max_chars: int) -> Iterator[str]:
        top = heapq.nlargest(_FIRST_ROUND_PAIRS, corpus.pair_counts.values())
        floor = top[-1] if self.frequent_first and len(top) == _FIRST_ROUND_PAIRS else 1
        while floor > self.min_count:
            yield from _merge_all(corpus, floor, max_chars)
            floor = floor * 3 // 4
        yield from _merge_all(corpus, self.min_count, max_chars)


class _Corpus:
    """Words as lists of symbols, with the counts of the symbols and of their neighbouring pairs."""

    def __init__(self, word_counts: Mapping[str, int]) -> None:
        shared: dict[str, str] = {}  # one str object for each character saves most of the memory
        self._words = [[shared.setdefault(char, char) for char in word] for word in word_counts]
        self._counts = list(word_counts.values())
        self.symbol_counts: Counter[str] = Counter()
        self.pair_counts: Counter[Pair] = Counter()
        self._words_with: defaultdict[Pair, list[int]] = defaultdict(list)  # may hold stale ones
        for number, (word, count) in enumerate(zip(self._words, self._counts, strict=True)):
            for symbol in word:
                self.symbol_counts[symbol] += count
            for pair in pairwise(word):
                self.pair_counts[pair] += count
                self._words_with[pair].append(number)

    def score(self, pair: Pair) -> float:
        return self.pair_counts[pair] / (self.symbol_counts[pair[0]] * self.symbol_counts[pair[1]])

    def merge(self, pair: Pair) -> set[Pair]:
        """Join `pair` everywhere, from the left. Return the pairs whose counts changed."""
        left, right = pair
        piece = left + right
        changes: Counter[Pair] = Counter()
        joined = 0
        for number in self._words_with.pop(pair):
            word, count = self._words[number], self._counts[number]
            at = 0
            while at < len(word) - 1:
                if word[at] == left and word[at + 1] == right:
                    if at > 0:
                        changes[word[at - 1], left] -= count
                        changes[word[at - 1], piece] += count
                        self._words_with[word[at - 1], piece].append(number)
                    if at + 2 < len(word):
                        changes[right, word[at + 2]] -= count
                        changes[piece, word[at + 2]] += count
                        self._words_with[piece, word[at + 2]].append(number)
                    word[at : at + 2] = [piece]
                    joined += count
                at += 1
        changes[pair] -= joined
        self.pair_counts.update(changes)
        self.symbol_counts[left] -= joined
        self.symbol_counts[right] -= joined
        self.symbol_counts[piece] += joined
        return set(changes)


def _merge_all(corpus: _Corpus, floor: int, max_chars: int) -> Iterator[str]:
    """Merge by score until no pair occurs `floor` times. Ties go by count, then by spelling."""
    queue: list[tuple[float, int, Pair]] = []
    current: dict[Pair, tuple[float, int, Pair]] = {}
    pairs_with: defaultdict[str, set[Pair]] = defaultdict(set)

    def review(pair: Pair) -> None:
        count = corpus.pair_counts[pair]
        if count >= floor and len(pair[0]) + len(pair[1]) <= max_chars:
            current[pair] = (-corpus.score(pair), -count, pair)
            heapq.heappush(queue, current[pair])
            pairs_with[pair[0]].add(pair)
            pairs_with[pair[1]].add(pair)
        elif current.pop(pair, None):
            pairs_with[pair[0]].discard(pair)
            pairs_with[pair[1]].discard(pair)

    for pair in [pair for pair, count in corpus.pair_counts.items() if count >= floor]:
        review(pair)
    while queue:
        entry = heapq.heappop(queue)
        best = entry[2]
        if current.get(best) is not entry:
            continue
        piece = "".join(best)
        # A symbol's count is in the score of every pair that has it.
        for pair in corpus.merge(best).union(*(pairs_with[symbol] for symbol in (*best, piece))):
            review(pair)
        if len(queue) > 4 * len(current):
            queue[:] = current.values()
            heapq.heapify(queue)
        yield piece
