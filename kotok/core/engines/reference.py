"""The plain Python engine.

It runs the stages that have no native twin, judges the twins in tests, and serves where the native
module is missing.
"""

from collections import Counter
from collections.abc import Collection, Iterable

from kotok.core.units import UnitRules, is_gap
from kotok.errors import KotokError
from kotok.models import Bpe, ByteBpe, Model, Unigram, WholeUnits
from kotok.models.byte_bpe import as_characters
from kotok.models.random_numbers import uniform_numbers
from kotok.stages.layout import Layout


class PythonPreTokenizerEngine:
    """It runs on one thread: the libraries hold the GIL, or like Kiwi a lock of their own."""

    def __init__(self, rules: UnitRules) -> None:
        self.split = rules.split
        self.split("가")  # a missing analyzer shows now, not in the middle of a job

    def count(self, texts: tuple[str, ...], threads: int) -> Counter[str]:
        return Counter(unit for text in texts for unit in self.split(text))


class PythonModelEngine:
    def __init__(self, model: Model, layout: Layout) -> None:
        self._over_bytes = isinstance(model, ByteBpe)
        self._model = model.over_bytes if isinstance(model, ByteBpe) else model
        self._first_byte_id = len(layout.special_tokens)
        self._first_piece_id = self._first_byte_id if self._over_bytes else layout.fixed_ids
        self._unknown_id = layout.unknown_id

    def encode(self, units: tuple[str, ...]) -> list[int]:
        return self.ids_of(part for unit in self._as_seen(units) for part in self._segment(unit))

    def sample(self, units: tuple[str, ...], setting: float, seed: int) -> list[int]:
        model, chance = self._model, uniform_numbers(seed)
        assert isinstance(model, Bpe | Unigram)
        return self.ids_of(
            part for unit in self._as_seen(units) for part in model.sample(unit, setting, chance)
        )

    def ids_of(self, parts: Iterable[str]) -> list[int]:
        ids = []
        for part in parts:
            if part in self._model.index:
                ids.append(self._first_piece_id + self._model.index[part])
            elif self._unknown_id is not None:
                ids.append(self._unknown_id)
            else:
                ids += [self._first_byte_id + byte for byte in part.encode()]
        return ids

    def _as_seen(self, units: tuple[str, ...]) -> Iterable[str]:
        return map(as_characters, units) if self._over_bytes else units

    def _segment(self, unit: str) -> list[str]:
        model = self._model
        if self._unknown_id is not None and isinstance(model, WholeUnits) and not is_gap(unit):
            return [unit]
        parts = model.segment(unit)
        try:
            # A generator would be used up by the join.
            joins = isinstance(parts, Collection) and "".join(parts) == unit
        except TypeError:
            joins = False
        if not joins:
            raise KotokError(
                f"{model!r} cut {unit!r} into {parts!r}; "
                "make segment return a list of strings that join to it"
            )
        return [small for part in parts for small in ([part] if part in model.index else part)]
