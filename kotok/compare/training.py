"""Trains the cells of a comparison."""

import json
from collections.abc import Callable, Sequence

from kotok._util.extras import installed_release
from kotok._util.store import Store
from kotok.compare.cell import Cell
from kotok.compare.inputs.texts import Texts
from kotok.compare.kiwi_peer import KIWI_PEER, train_kiwi_peer
from kotok.compare.unit_counts import TrainingCounts
from kotok.core.file_format import Parts
from kotok.core.standalone import with_piece_counts
from kotok.errors import KotokError
from kotok.foreign.hugging_face import HuggingFaceTokenizer
from kotok.learners import Learner
from kotok.own_tokenizer import OwnTokenizer, from_bytes
from kotok.stages.layout import DEFAULT_SPECIAL_TOKENS, Layout, make_layout
from kotok.strategies.parsing import parse_strategy
from kotok.tokenizer import Tokenizer
from kotok.training.pipeline import Pipeline


class Trainer:
    def __init__(
        self, texts: Texts, store: Store, threads: int, tell: Callable[[str], None], progress: bool
    ) -> None:
        self._texts, self._store, self._threads = texts, store, threads
        self._tell, self._progress = tell, progress
        self._counts = TrainingCounts(texts, store, threads, tell)
        self._last: tuple[str, Learner, OwnTokenizer] | None = None

    def train(self, cell: Cell) -> tuple[Tokenizer, bytes]:
        """Return the tokenizer and its file, which is the very one that `kotok.train` gives."""
        key = ["tokenizer", self._texts.train, cell]
        if cell.family == KIWI_PEER:
            key += [installed_release(module, KIWI_PEER) for module in ("kiwipiepy", "tokenizers")]
            data = self._store.data(key, lambda: self._train_peer(cell))
            return HuggingFaceTokenizer(data.decode(), cell.name), data
        pipeline = _pipeline(cell)
        key += [_analysis_key(pipeline)]
        data = self._store.data(key, lambda: self._learn(cell, pipeline))
        return from_bytes(data, cell.name), data

    def _train_peer(self, cell: Cell) -> bytes:
        self._tell(f"Training {cell.name}")
        return train_kiwi_peer(self._texts.train_lines(), cell.size, self._threads)

    def _learn(self, cell: Cell, pipeline: Pipeline) -> bytes:
        layout = make_layout(DEFAULT_SPECIAL_TOKENS, 0, cell.spaces, cell.byte_fallback)
        spans = pipeline._spans_spaces(layout)
        counts = self._counts.of(pipeline._analysis(None, layout), layout, spans)
        if not spans and (smaller := self._cut_from_the_last(cell, pipeline.learner)):
            return OwnTokenizer(with_piece_counts(smaller, counts.counts))._to_bytes()
        self._tell(f"Training {cell.name}")
        tokenizer = pipeline._learn(counts, layout, self._progress, {}, [])
        self._last = (cell.family, pipeline.learner, tokenizer)
        return tokenizer._to_bytes()

    def _cut_from_the_last(self, cell: Cell, learner: Learner) -> Parts | None:
        if not (
            self._last and self._last[0] == cell.family and learner._is_start_of(self._last[1])
        ):
            return None
        parts = self._last[2]._parts
        pieces = cell.size - parts.layout.fixed_ids
        # Otherwise training has an error or a warning to give.
        if not parts.model._fewest_pieces() <= pieces <= len(parts.model.pieces):
            return None
        training = {**parts.training, **learner.settings()}
        return parts._replace(model=parts.model._first(pieces), training=training)


def by_analysis(cells: Sequence[Cell]) -> list[Cell]:
    """Put the cells together that share an analysis of the corpus, the larger sizes first."""
    groups: dict[str, list[Cell]] = {}
    families = [cell.family for cell in cells]
    for cell in sorted(cells, key=lambda cell: (families.index(cell.family), -cell.size)):
        try:
            key = _analysis_key(_pipeline(cell))
        except KotokError:  # Kiwi's trainer, or a cell that will fail in its turn
            key = ""
        groups.setdefault(key, []).append(cell)
    return [cell for group in groups.values() for cell in group]


def _pipeline(cell: Cell) -> Pipeline:
    options = {"character_coverage": cell.character_coverage}
    return Pipeline(*parse_strategy(cell.strategy, learner_options=options))


def _analysis_key(pipeline: Pipeline) -> str:
    return json.dumps(pipeline._analysis(None, Layout()).description)
