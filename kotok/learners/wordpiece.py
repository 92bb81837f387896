"""Learns WordPiece in Python, since no library takes counts and always gives the same result."""

import functools
import heapq
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from itertools import pairwise
from typing import Any

from kotok._util.arguments import check_flag
from kotok.learners.base import Constraints
from kotok.learners.fragments import split_scripts
from kotok.learners.piece_rules import PieceRules, rules_of
from kotok.learners.subwords import SubwordLearner
from kotok.models import WordPiece

Pair = tuple[str, str]

_FIRST_ROUND_PAIRS = 1000


class WordPieceLearner(SubwordLearner):
    """`wordpiece`: merges the pair with the highest f(xy) / (f(x) f(y)), again and again.

    That score is highest for the rarest text, which on a real corpus would fill the vocabulary. So
    by default, only pairs above a threshold compete. The threshold starts at the count of the
    1,000th most frequent pair, and falls by a quarter whenever no pair above it is left.

    Args:
        vocab_size: The number of ids in the tokenizer, including special tokens and bytes.
        min_count: A piece must occur at least this many times. Even with 1, no piece of two
            characters or more is learned from a string seen once.
        character_coverage: The share of the corpus's characters that have a piece, from 0.5 to 1.
            None means 0.9995, and also keeps rare jamo and, from 16,000 ids on, everyday Hangul.
        frequent_first: Whether to use that threshold. If False, all pairs compete from the start.

    Raises:
        KotokError: An argument has the wrong type, or is out of range.

    Example:
        >>> counts = {"low": 5, "lower": 2, "newest": 6, "widest": 3}
        >>> kotok.learners.WordPieceLearner(400).learn(counts).learned_pieces[:2]
        ('id', 'lo')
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
        pieces: dict[str, None] = {}  # an ordered set, since two merges may make the same piece
        rules = rules_of(constraints, self.min_count)
        merges = self._run_merges(corpus, constraints.max_piece_chars, rules)
        while len(pieces) < room and (piece := next(merges, None)):
            pieces[piece] = None
        return WordPiece([*constraints.white_space_pieces, *alphabet, *pieces])

    def _run_merges(self, corpus: "_Corpus", max_chars: int, rules: PieceRules) -> Iterator[str]:
        top = heapq.nlargest(_FIRST_ROUND_PAIRS, corpus.pair_counts.values())
        threshold = top[-1] if self.frequent_first and len(top) == _FIRST_ROUND_PAIRS else 1
        while threshold > rules.lowest_count:
            yield from _merge_all(corpus, threshold, max_chars, rules)
            threshold = threshold * 3 // 4
        yield from _merge_all(corpus, rules.lowest_count, max_chars, rules)


class _Corpus:
    """Words as lists of symbols, with the counts of the symbols and of their neighbouring pairs."""

    def __init__(self, word_counts: Mapping[str, int]) -> None:
        shared: dict[str, str] = {}  # one str object for each character saves most of the memory
        self._words = [[shared.setdefault(char, char) for char in word] for word in word_counts]
        self._counts = list(word_counts.values())
        self.symbol_counts: Counter[str] = Counter()
        self.pair_counts: Counter[Pair] = Counter()
        self._words_with: defaultdict[Pair, list[int]] = defaultdict(list)  # may be out of date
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
        merge_count = 0
        for number in self._words_with.pop(pair):
            word, count = self._words[number], self._counts[number]
            i = 0
            while i < len(word) - 1:
                if word[i] == left and word[i + 1] == right:
                    if i > 0:
                        changes[word[i - 1], left] -= count
                        changes[word[i - 1], piece] += count
                        self._words_with[word[i - 1], piece].append(number)
                    if i + 2 < len(word):
                        changes[right, word[i + 2]] -= count
                        changes[piece, word[i + 2]] += count
                        self._words_with[piece, word[i + 2]].append(number)
                    word[i : i + 2] = [piece]
                    merge_count += count
                i += 1
        changes[pair] -= merge_count
        self.pair_counts.update(changes)
        self.symbol_counts[left] -= merge_count
        self.symbol_counts[right] -= merge_count
        self.symbol_counts[piece] += merge_count
        return set(changes)


def _merge_all(corpus: _Corpus, threshold: int, max_chars: int, rules: PieceRules) -> Iterator[str]:
    """Merge by score until no pair occurs `threshold` times. Count, then text, breaks a tie."""
    queue: list[tuple[float, int, Pair]] = []
    current: dict[Pair, tuple[float, int, Pair]] = {}  # other entries in the queue are stale
    pairs_with: defaultdict[str, set[Pair]] = defaultdict(set)

    @functools.cache
    def may_be_piece(pair: Pair) -> bool:
        piece = "".join(pair)
        return len(piece) <= max_chars and rules.allows(piece)

    def rescore(pair: Pair) -> None:
        count = corpus.pair_counts[pair]
        is_frequent = count >= threshold and rules.is_frequent_pair(count, pair[0] == pair[1])
        if is_frequent and may_be_piece(pair):
            current[pair] = (-corpus.score(pair), -count, pair)
            heapq.heappush(queue, current[pair])
            pairs_with[pair[0]].add(pair)
            pairs_with[pair[1]].add(pair)
        elif current.pop(pair, None):
            pairs_with[pair[0]].discard(pair)
            pairs_with[pair[1]].discard(pair)

    for pair in [pair for pair, count in corpus.pair_counts.items() if count >= threshold]:
        rescore(pair)
    while queue:
        entry = heapq.heappop(queue)
        best = entry[2]
        if current.get(best) is not entry:
            continue
        piece = "".join(best)
        # The counts of these three symbols changed, and so did the score of every pair with one.
        for pair in corpus.merge(best).union(*(pairs_with[symbol] for symbol in (*best, piece))):
            rescore(pair)
        if len(queue) > 4 * len(current):
            queue[:] = current.values()
            heapq.heapify(queue)
        yield piece
