"""What `Tokenizer.model_input` returns."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from kotok._util.arguments import check_flag
from kotok.errors import KotokError
from kotok.model_input import answers as answer_positions
from kotok.model_input import bio
from kotok.model_input.answers import AnswerLabels
from kotok.model_input.bio import BioLabels, Entity
from kotok.model_input.placement import AlignedText, Array, Placement, Side
from kotok.normalizers.base import Span

_WITHIN = ("first", "second")


class ModelInput(Mapping[str, Array]):
    """Padded rows. As a mapping it holds a model's arguments, and nothing else."""

    def __init__(
        self,
        arrays: dict[str, Array],
        pad_id: int,
        placements: list[list[Placement]],
        aligned: list[list[AlignedText]] | None,
    ) -> None:
        """`placements` and `aligned` have a list for the first texts, and one for any second."""
        self._arrays, self._placements, self._aligned = arrays, placements, aligned
        self.input_ids = arrays["input_ids"]
        self.attention_mask = arrays["attention_mask"]
        self.token_type_ids = arrays.get("token_type_ids", np.zeros_like(self.input_ids))
        self.pad_id = pad_id
        self.examples = np.array([place.example for place in placements[0]], np.int64)
        """For each row, the index of its text."""

    def __getitem__(self, name: str) -> Array:
        return self._arrays[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._arrays)

    def __len__(self) -> int:
        return len(self._arrays)

    def __repr__(self) -> str:
        return f"<kotok.ModelInput {self.input_ids.shape}: {', '.join(self)}>"

    @cached_property
    def sequence_ids(self) -> Array:
        """0 for tokens of the first text, 1 for the second's, -1 for the template and padding."""
        sequence_ids = np.full_like(self.input_ids, -1)
        for number, placements in enumerate(self._placements):
            for place in placements:
                sequence_ids[place.row, place.columns] = number
        return sequence_ids

    @cached_property
    def offsets(self) -> Array:
        """Each token's start and end in its own text; (0, 0) for the template and padding."""
        offsets = np.zeros((*self.input_ids.shape, 2), np.int64)
        for place, text in self._placed_texts():
            if place.tokens:
                offsets[place.row, place.columns] = [text.offsets[at] for at in place.tokens]
        return offsets

    @cached_property
    def word_ids(self) -> Array:
        """Each token's eojeol in its own text, or -1."""
        word_ids = np.full_like(self.input_ids, -1)
        for place, text in self._placed_texts():
            words = (text.word_ids[at] for at in place.tokens)
            word_ids[place.row, place.columns] = [-1 if word is None else word for word in words]
        return word_ids

    def bio_labels(
        self,
        spans: Iterable[Iterable[Entity]],
        names: Sequence[str],
        *,
        within: str | None = None,
        on_misfit: str = "warn",
    ) -> BioLabels:
        """Return a label for each token, and the spans that those labels would not give back.

        Args:
            spans: For each text, its `(start, end, kind)`s, in Python characters.
            names: The labels in the order of their ids, such as `["O", "B-PS", "I-PS"]`.
            within: For pairs, which text the spans are in: `"first"` or `"second"`.
            on_misfit: `"adjust"` moves a span's edges to those of its tokens, and `"warn"` also
                warns. `"ignore"` keeps its tokens out of the loss. `"raise"` stops.
        """
        return bio.to_labels(self._side(within), spans, names, on_misfit)

    def bio_spans(
        self,
        labels: ArrayLike,
        names: Sequence[str],
        *,
        within: str | None = None,
        strict: bool = False,
    ) -> list[list[Entity]]:
        """Return each text's `(start, end, kind)`s, from label ids in the shape of `input_ids`.

        An `I-` that continues nothing starts a span, or with `strict` counts as `O`.
        """
        check_flag("strict", strict)
        return bio.to_spans(self._side(within), labels, names, strict)

    def answer_labels(
        self, answers: Iterable[Span | None], *, within: str | None = None, on_misfit: str = "warn"
    ) -> AnswerLabels:
        """Return the columns of the answer's first and last token in each row, and the misfits.

        `answers` has a `(start, end)` or None for each text. A row without the whole answer points
        at its first template token, such as `[CLS]`, or if it has none, past its end.
        """
        is_template = (self.sequence_ids < 0) & (self.attention_mask == 1)
        past_the_end = np.ones((len(is_template), 1), bool)
        no_answer = np.hstack([is_template, past_the_end]).argmax(1).astype(np.int64)
        return answer_positions.to_positions(self._side(within), answers, no_answer, on_misfit)

    def answer_spans(
        self, start_positions: ArrayLike, end_positions: ArrayLike, *, within: str | None = None
    ) -> list[Span | None]:
        """Return each row's answer, or None if its positions are reversed or outside the text."""
        return answer_positions.to_spans(self._side(within), start_positions, end_positions)

    def _texts(self) -> list[list[AlignedText]]:
        if self._aligned is None:
            raise KotokError("this batch has no offsets; make it with offsets=True")
        return self._aligned

    def _placed_texts(self) -> Iterator[tuple[Placement, AlignedText]]:
        for placements, texts in zip(self._placements, self._texts(), strict=True):
            for place in placements:
                yield place, texts[place.example]

    def _side(self, within: str | None) -> Side:
        is_pair = len(self._placements) == 2
        if within not in (_WITHIN if is_pair else (None, "first")):
            cure = "say which text of a pair is meant: 'first' or 'second'"
            raise KotokError(f"within is {within!r}; {cure if is_pair else 'leave it out'}")
        number = _WITHIN.index(within or "first")
        texts = self._texts()[number]
        by_text: list[list[Placement]] = [[] for _ in texts]
        for place in self._placements[number]:
            by_text[place.example].append(place)
        return Side(texts, by_text, self.input_ids.shape)
