"""The last step in making units, for a tokenizer with compounds. cpp/compounds.h is the twin."""

from collections import Counter

from kotok.core.engines.base import PreTokenizerEngine
from kotok.core.units import FollowingNoun, UnitRules
from kotok.text.compounds import join_compounds
from kotok.text.marks import MARK


class CompoundEngine:
    """Wraps the engine `plain`, which gives each noun after a noun as a `FollowingNoun`."""

    def __init__(self, plain: PreTokenizerEngine, rules: UnitRules) -> None:
        self._plain = plain
        self._marks_runs = rules.marks_runs
        self._compounds = frozenset(rules.compounds)
        self._longest = max(map(len, rules.compounds), default=0)

    def split(self, text: str) -> list[str]:
        runs: list[list[str]] = []
        for unit in self._plain.split(text):
            if not isinstance(unit, FollowingNoun):
                runs.append([])
            runs[-1].append(str(unit))
        if self._marks_runs:
            return list(map(MARK.join, runs))
        return [
            unit for run in runs for unit in join_compounds(run, self._compounds, self._longest)
        ]

    def count(self, texts: tuple[str, ...], threads: int) -> Counter[str]:
        return Counter(unit for text in texts for unit in self.split(text))
