"""Chooses the compounds that save the most tokens, for a model that exists already.

A compound is a whole unit, which every model keeps as one token. So it needs no merges that lead
up to it.
"""

import functools
import heapq
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping

from kotok.learners.base import Constraints
from kotok.learners.fragments import count_fragments
from kotok.learners.piece_rules import PieceRules, rules_of
from kotok.models import Model
from kotok.models.editing import missing_pieces
from kotok.text.compounds import join_compounds, morphemes_of

# Text with no spaces can give a run of a thousand nouns, which would make each step slow.
_MAX_RUN_MORPHEMES = 16

_Run = tuple[str, ...]


def learn_compounds(
    model: Model,
    old_compounds: Iterable[str],
    run_counts: Mapping[str, int],
    alphabet: Iterable[str],
    constraints: Constraints,
) -> Iterator[str]:
    """Yield every frequent compound that may be a new piece, the most useful first.

    A single morpheme that takes several tokens is a candidate too.

    Args:
        model: The model that gets the pieces.
        old_compounds: Those of its pieces that join morphemes already.
        run_counts: The count of each run of nouns, with a mark between its morphemes. Any other
            unit is a run of one morpheme.
        alphabet: The characters that a piece may hold.
    """

    @functools.cache
    def count_tokens(unit: str) -> int:
        return len(model.segment(unit))

    runs = _runs_of_several_tokens(run_counts, count_tokens, rules_of(constraints))
    candidates = _count_candidates(model, runs, alphabet, constraints)
    savings = _Savings(runs, candidates, old_compounds, count_tokens, constraints.max_piece_chars)

    def entry(text: str) -> tuple[float, int, str]:
        return -savings.of(text), -candidates[text], text

    # A compound seldom saves more once others are chosen. So only the best one is measured again.
    queue = list(map(entry, candidates))
    heapq.heapify(queue)
    while queue:
        text = heapq.heappop(queue)[-1]
        current = entry(text)
        if queue and current > queue[0]:
            heapq.heappush(queue, current)
        else:
            savings.choose(text)
            yield text


class _Savings:
    """How many tokens a candidate would save, beside the compounds that are chosen so far."""

    def __init__(
        self,
        runs: Mapping[_Run, int],
        candidates: Mapping[str, int],
        old_compounds: Iterable[str],
        count_tokens: Callable[[str], int],
        max_chars: int,
    ) -> None:
        self._counts, self._count_tokens = runs, count_tokens
        self._chosen = set(old_compounds)
        self._longest = max(max_chars, *map(len, self._chosen), 0)
        self._runs_with: defaultdict[str, list[_Run]] = defaultdict(list)
        self._lengths: dict[_Run, int] = {}
        for run in runs:
            for text in _stretches(run, max_chars):
                if text in candidates:
                    self._runs_with[text].append(run)
            self._lengths[run] = self._length(run)

    def of(self, text: str) -> float:
        self._chosen.add(text)
        saved = uses = 0
        for run in self._runs_with[text]:
            shorter_by = self._lengths[run] - self._length(run)
            saved += shorter_by * self._counts[run]
            if shorter_by > 0:
                uses += self._counts[run]
        self._chosen.remove(text)
        # One use is not counted, since a rare compound is rarer still in new text.
        return saved * (uses - 1) / uses if uses else saved

    def choose(self, text: str) -> None:
        self._chosen.add(text)
        for run in self._runs_with[text]:
            self._lengths[run] = self._length(run)

    def _length(self, run: _Run) -> int:
        units = join_compounds(run, self._chosen, self._longest)
        return sum(1 if unit in self._chosen else self._count_tokens(unit) for unit in units)


def _count_candidates(
    model: Model, runs: Mapping[_Run, int], alphabet: Iterable[str], constraints: Constraints
) -> dict[str, int]:
    counts: Counter[str] = Counter()
    for run, count in runs.items():
        for text in _stretches(run, constraints.max_piece_chars):
            counts[text] += count
    rules = rules_of(constraints)
    frequent = {text: count for text, count in counts.items() if rules.is_frequent(count)}
    fragments = count_fragments(frequent, alphabet, constraints)
    # Only a user word has a space inside it.
    texts = [text for text in frequent if text in fragments and " " not in text[1:]]
    return {text: counts[text] for text in constraints.allowed_pieces(missing_pieces(model, texts))}


def _runs_of_several_tokens(
    run_counts: Mapping[str, int], count_tokens: Callable[[str], int], rules: PieceRules
) -> Counter[_Run]:
    runs: Counter[_Run] = Counter()
    for marked, count in run_counts.items():
        morphemes = _without_forbidden(morphemes_of(marked), rules)
        for start in range(0, len(morphemes), _MAX_RUN_MORPHEMES):
            run = tuple(morphemes[start : start + _MAX_RUN_MORPHEMES])
            if len(run) > 1 or count_tokens(run[0]) > 1:
                runs[run] += count
    return runs


def _without_forbidden(morphemes: list[str], rules: PieceRules) -> list[str]:
    """Hide each forbidden string, also where it spans morphemes."""
    hidden = rules.forbidden.hidden_in("".join(morphemes))
    result, start = [], 0
    for morpheme in morphemes:
        result.append(hidden[start : start + len(morpheme)])
        start += len(morpheme)
    return result


def _stretches(run: _Run, max_chars: int) -> set[str]:
    """Return the text of each morpheme of a run, and of each series of neighbours."""
    texts = set()
    for start in range(len(run)):
        text = ""
        for morpheme in run[start:]:
            text += morpheme
            if len(text) > max_chars:
                break
            texts.add(text)
    return texts
