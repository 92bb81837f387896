"""`kotok.ModelInput`, which `Tokenizer.model_input` returns."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from kotok._util.arguments import check_flag
from kotok.core.flat_encoding import FlatEncoding, from_lists, to_lists
from kotok.errors import KotokError
from kotok.model_input.answers import AnswerLabels, label_answers, read_answers
from kotok.model_input.bio import BioLabels, Entity, label_entities, read_entities
from kotok.model_input.placement import AlignedText, Array, PlacedTexts, Placement
from kotok.model_input.rows import Rows, cells_between
from kotok.normalizers.base import Span

AlignedGroup = tuple[list[str], FlatEncoding]
"""All first texts of a batch, or all second texts, and their tokens before truncation."""


class ModelInput(Mapping[str, Array]):
    """A batch of padded int64 NumPy arrays. Get one from `Tokenizer.model_input`.

    As a mapping, it holds only the arguments of a model. So with PyTorch you can call
    `model(**{name: torch.from_numpy(array) for name, array in batch.items()})`.

    Attributes:
        input_ids: The ids, in the shape (rows, length).
        attention_mask: 1 for each token, and 0 for padding.
        token_type_ids: The type id that the template gives each token. The mapping has this array
            only if the template has a type id other than 0.
        examples: For each row, the index of its text. With `overlap`, a text can have many rows.
        pad_id: The id that pads the rows.

    Example:
        >>> batch = kotok.load("mecab+bpe-32k").model_input(["비가 온다", "눈"])
        >>> list(batch)
        ['input_ids', 'attention_mask']
        >>> batch["attention_mask"].tolist()
        [[1, 1, 1], [1, 0, 0]]
    """

    def __init__(
        self,
        arrays: dict[str, Array],
        pad_id: int,
        placements: list[Rows],
        aligned: list[AlignedGroup] | None,
    ) -> None:
        """`placements` and `aligned` have one item for the first texts, and one for any pairs."""
        self._arrays, self._rows, self._groups = arrays, placements, aligned
        self.input_ids = arrays["input_ids"]
        self.attention_mask = arrays["attention_mask"]
        self.token_type_ids = arrays.get("token_type_ids", np.zeros(self.input_ids.shape, np.int64))
        self.pad_id = pad_id
        self.examples = placements[0].examples.copy()

    def __setstate__(self, state: dict[str, Any]) -> None:
        if "_placements" in state:  # the first release kept lists in place of arrays
            state["_rows"] = list(map(Rows.from_placements, state.pop("_placements")))
            aligned = state.pop("_aligned")
            state["_groups"] = None if aligned is None else list(map(_as_group, aligned))
        vars(self).update(state)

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
        """Which text each token is from: 0 or 1, or -1 for the template's tokens and padding.

        Example:
            >>> tok = kotok.load("mecab+bpe-32k")
            >>> tok.model_input(["비가"], ["온다"], template="$A [SEP] $B").sequence_ids.tolist()
            [[0, 0, -1, 1]]
        """
        sequence_ids = np.full_like(self.input_ids, -1)
        for sequence_id, rows in enumerate(self._rows):
            sequence_ids[rows.cells(self.input_ids.shape[1])] = sequence_id
        return sequence_ids

    @cached_property
    def offsets(self) -> Array:
        """Each token's span in its own text, or (0, 0) for the template's tokens and padding.

        The shape is (rows, length, 2).

        Raises:
            KotokError: If the batch was made without `offsets=True`.

        Example:
            >>> tok = kotok.load("mecab+bpe-32k")
            >>> tok.model_input(["학교에 간다"], offsets=True).offsets.tolist()
            [[[0, 2], [2, 3], [3, 6]]]
        """
        offsets = np.zeros((*self.input_ids.shape, 2), np.int64)
        for rows, (_, flat) in zip(self._rows, self._aligned_groups(), strict=True):
            # NumPy copies single numbers much faster than pairs, so each column counts twice here.
            doubled = cells_between(2 * rows.first_columns, 2 * rows.sizes, 2 * offsets.shape[1])
            spans = rows.select(flat.offsets, flat.lengths)
            offsets[doubled.reshape(offsets.shape)] = spans.ravel()
        return offsets

    @cached_property
    def word_ids(self) -> Array:
        """The index of each token's eojeol in its own text, or -1 if the token is in no eojeol.

        Raises:
            KotokError: If the batch was made without `offsets=True`.

        Example:
            >>> tok = kotok.load("mecab+bpe-32k")
            >>> tok.model_input(["학교에 간다", "눈"], offsets=True).word_ids.tolist()
            [[0, 0, 1], [0, -1, -1]]
        """
        word_ids = np.full_like(self.input_ids, -1)
        for rows, (_, flat) in zip(self._rows, self._aligned_groups(), strict=True):
            cells = rows.cells(word_ids.shape[1])
            word_ids[cells] = rows.select(flat.word_ids, flat.lengths)
        return word_ids

    def bio_labels(
        self,
        spans: Iterable[Iterable[Entity]],
        names: Sequence[str],
        *,
        within: str | None = None,
        on_misfit: str = "warn",
    ) -> BioLabels:
        """Turn entity spans into a BIO label for each token, to train a tagger such as NER.

        Args:
            spans: For each text, a list of `(start, end, kind)`, where the entity is
                `text[start:end]`.
            names: The label names in the order of their ids, such as `["O", "B-PS", "I-PS"]`.
            within: For pairs, which text the spans are in: `"first"` or `"second"`.
            on_misfit: What to do with a span that does not fit the tokens. `"adjust"` moves its
                edges to the edges of its tokens. `"warn"` does the same, and warns. `"ignore"`
                keeps its tokens out of the loss. `"raise"` raises an error.

        Returns:
            The `labels`, in the shape of `input_ids`, and a list of the `misfits`. The template's
            tokens, padding and the other text of a pair get -100, which PyTorch's losses skip.

        Raises:
            KotokError: If the batch was made without `offsets=True`, if spans overlap, or if a
                span is empty, is outside its text or has a kind that is not in `names`.

        Example:
            >>> tok = kotok.load("mecab+bpe-32k")
            >>> batch = tok.model_input(["서울 강남에 산다"], template="[CLS] $A", offsets=True)
            >>> labels, misfits = batch.bio_labels([[(0, 5, "LC")]], ["O", "B-LC", "I-LC"])
            >>> labels.tolist(), misfits
            ([[-100, 1, 2, 0, 0]], [])
        """
        return label_entities(self._select_texts(within), spans, names, on_misfit)

    def bio_spans(
        self,
        labels: ArrayLike,
        names: Sequence[str],
        *,
        within: str | None = None,
        strict: bool = False,
    ) -> list[list[Entity]]:
        """Turn a BIO label for each token back into entity spans.

        If several rows hold a token, the row in which it is farthest from an edge decides.

        Args:
            labels: Label ids in the shape of `input_ids`, such as `logits.argmax(-1)`.
            names: The label names in the order of their ids, such as `["O", "B-PS", "I-PS"]`.
            within: For pairs, which text to read the spans from: `"first"` or `"second"`.
            strict: What an `I-` label means if it continues no span. By default it starts a new
                span. With `strict`, it counts as `O`.

        Returns:
            For each text, a list of `(start, end, kind)`.

        Raises:
            KotokError: If the batch was made without `offsets=True`, if `labels` has the wrong
                shape, or if a label id has no name.

        Example:
            >>> batch = kotok.load("mecab+bpe-32k").model_input(["서울 강남에 산다"], offsets=True)
            >>> batch.bio_spans([[1, 2, 0, 0]], ["O", "B-LC", "I-LC"])
            [[(0, 5, 'LC')]]
        """
        check_flag("strict", strict)
        return read_entities(self._select_texts(within), labels, names, strict)

    def answer_labels(
        self, answers: Iterable[Span | None], *, within: str | None = None, on_misfit: str = "warn"
    ) -> AnswerLabels:
        """Turn answer spans into token positions, to train a question answering model.

        Args:
            answers: For each text, the `(start, end)` of its answer, or None if it has no answer.
            within: For pairs, which text the answers are in: `"first"` or `"second"`.
            on_misfit: What to do with an answer that does not fit the tokens, as in `bio_labels`.

        Returns:
            The `start_positions` and `end_positions`, and a list of the `misfits`. They give the
            columns of the answer's first and last token in each row. A row without the whole answer
            points at its first template token, such as `[CLS]`. If the template has no token, or
            the answer is ignored, the row points past its end, which transformers skips.

        Raises:
            KotokError: If the batch was made without `offsets=True`, or if an answer is empty or
                outside its text.

        Example:
            >>> tok = kotok.load("mecab+bpe-32k")
            >>> batch = tok.model_input(["어디"], ["부산에 산다"], offsets=True)
            >>> starts, ends, misfits = batch.answer_labels([(0, 2)], within="second")
            >>> tok.decode(batch.input_ids[0, starts[0] : ends[0] + 1])
            '부산'
        """
        is_template = (self.sequence_ids < 0) & (self.attention_mask == 1)
        past_the_end = np.ones((len(is_template), 1), bool)
        no_answer = np.hstack([is_template, past_the_end]).argmax(1).astype(np.int64)
        return label_answers(self._select_texts(within), answers, no_answer, on_misfit)

    def answer_spans(
        self, start_positions: ArrayLike, end_positions: ArrayLike, *, within: str | None = None
    ) -> list[Span | None]:
        """Turn the token positions that a model predicted back into answer spans.

        Args:
            start_positions: For each row, the column of the answer's first token.
            end_positions: For each row, the column of the answer's last token.
            within: For pairs, which text the answers are in: `"first"` or `"second"`.

        Returns:
            For each row, the `(start, end)` of the answer in its text. It is None if the positions
            are reversed or outside that text. `examples` says which text each row is from.

        Raises:
            KotokError: If the batch was made without `offsets=True`, or if the positions are not
                one whole number for each row.

        Example:
            >>> batch = kotok.load("mecab+bpe-32k").model_input(["서울 강남에 산다"], offsets=True)
            >>> batch.answer_spans([0], [1])
            [(0, 5)]
        """
        return read_answers(self._select_texts(within), start_positions, end_positions)

    def _aligned_groups(self) -> list[AlignedGroup]:
        if self._groups is None:
            raise KotokError("this batch has no offsets; make it with offsets=True")
        return self._groups

    def _select_texts(self, within: str | None) -> PlacedTexts:
        is_pair = len(self._rows) == 2
        if is_pair and within not in ("first", "second"):
            raise KotokError(f"within is {within!r}; for pairs, give 'first' or 'second'")
        if not is_pair and within not in (None, "first"):
            raise KotokError(f"within is {within!r}, but this batch has no pairs; leave it out")
        sequence_id = 1 if within == "second" else 0
        strings, flat = self._aligned_groups()[sequence_id]
        texts = [AlignedText(text, *one) for text, one in zip(strings, to_lists(flat), strict=True)]
        by_text: list[list[Placement]] = [[] for _ in texts]
        for place in self._rows[sequence_id].placements():
            by_text[place.example].append(place)
        return PlacedTexts(texts, by_text, self.input_ids.shape)


def _as_group(texts: list[AlignedText]) -> AlignedGroup:
    flat = from_lists([(one.ids, one.offsets, one.word_ids) for one in texts])
    return [one.text for one in texts], flat
