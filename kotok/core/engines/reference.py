"""The engines in plain Python.

They run the stages that have no native twin, and all stages if the native module is missing. The
tests compare the twins with them.
"""

from collections import Counter
from collections.abc import Callable, Collection, Iterable

from kotok.core.units import UnitRules, is_gap
from kotok.errors import KotokError
from kotok.models import Bpe, ByteBpe, Model, Unigram, WholeUnits
from kotok.models.byte_bpe import as_characters
from kotok.models.random_numbers import uniform_numbers
from kotok.stages.layout import Layout, leading_special_tokens, piece_ids


class PythonPreTokenizerEngine:
    """Runs a pre-tokenizer on one thread, since the libraries hold the GIL or their own lock."""

    def __init__(self, rules: UnitRules) -> None:
        self.split = rules.split
        self.split("가")  # if the analyzer is missing, fail here and not in the middle of a job

    def count(self, texts: tuple[str, ...], threads: int) -> Counter[str]:
        return Counter(unit for text in texts for unit in self.split(text))


class PythonModelEngine:
    """Runs a model's own `segment` or `sample`, and turns the parts into ids."""

    def __init__(self, model: Model, layout: Layout) -> None:
        self._is_byte_level = isinstance(model, ByteBpe)
        self._model = model.over_bytes if isinstance(model, ByteBpe) else model
        self._first_byte_id = len(leading_special_tokens(layout))
        self._piece_ids = piece_ids(layout, len(model.pieces))
        if self._is_byte_level:  # the 256 bytes are its first pieces
            byte_ids = range(self._first_byte_id, self._first_byte_id + 256)
            self._piece_ids = [*byte_ids, *self._piece_ids]
        self._unknown_id = layout.unknown_id

    def encode(self, units: tuple[str, ...]) -> list[int]:
        return self._encode_with(self._segment, units)

    def sample(self, units: tuple[str, ...], setting: float, seed: int) -> list[int]:
        model, random_numbers = self._model, uniform_numbers(seed)
        assert isinstance(model, Bpe | Unigram)
        return self._encode_with(lambda unit: model.sample(unit, setting, random_numbers), units)

    def ids_of(self, parts: Iterable[str]) -> list[int]:
        ids = []
        for part in parts:
            if part in self._model.index:
                ids.append(self._piece_ids[self._model.index[part]])
            elif self._unknown_id is not None:
                ids.append(self._unknown_id)
            else:
                ids += [self._first_byte_id + byte for byte in part.encode()]
        return ids

    def _encode_with(self, segment: Callable[[str], list[str]], units: Iterable[str]) -> list[int]:
        if self._is_byte_level:
            units = map(as_characters, units)
        return self.ids_of(part for unit in units for part in segment(unit))

    def _segment(self, unit: str) -> list[str]:
        model = self._model
        if self._unknown_id is not None and isinstance(model, WholeUnits) and not is_gap(unit):
            return [unit]
        parts = model.segment(unit)
        try:
            # A generator would be used up by the join.
            is_valid = isinstance(parts, Collection) and "".join(parts) == unit
        except TypeError:
            is_valid = False
        if not is_valid:
            raise KotokError(
                f"{model!r} cut {unit!r} into {parts!r}; "
                "make segment return a list of strings that join to it"
            )
        result: list[str] = []
        for part in parts:  # a user's model may return a longer part that is not a piece
            result += [part] if part in model.index else list(part)
        return result
