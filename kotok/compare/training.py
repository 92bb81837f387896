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
from kotok.learners.bpe import learns_first_pieces_of
from kotok.models import editing
from kotok.own_tokenizer import OwnTokenizer, from_bytes, parts_of, to_bytes
from kotok.stages.layout import DEFAULT_SPECIAL_TOKENS, make_layout
from kotok.strategies.parsing import parse_strategy
from kotok.tokenizer import Tokenizer
from kotok.training.trainer import Trainer


class GridTrainer:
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
        trainer = _trainer(cell)
        key += [_analysis_key(trainer)]
        data = self._store.data(key, lambda: self._learn(cell, trainer))
        return from_bytes(data, cell.name), data

    def _train_peer(self, cell: Cell) -> bytes:
        self._tell(f"Training {cell.name}")
        return train_kiwi_peer(self._texts.train_lines(), cell.size, self._threads)

    def _learn(self, cell: Cell, trainer: Trainer) -> bytes:
        spans = trainer.spans_spaces
        counts = self._counts.of(trainer.unit_counter(), trainer.layout, spans)
        if not spans and (smaller := self._cut_from_the_last(cell, trainer.learner)):
            return to_bytes(OwnTokenizer(with_piece_counts(smaller, counts.counts)))
        self._tell(f"Training {cell.name}")
        tokenizer = trainer.learn(counts, self._progress, {}, [])
        self._last = (cell.family, trainer.learner, tokenizer)
        return to_bytes(tokenizer)

    def _cut_from_the_last(self, cell: Cell, learner: Learner) -> Parts | None:
        if not (
            self._last
            and self._last[0] == cell.family
            and learns_first_pieces_of(learner, self._last[1])
        ):
            return None
        parts = parts_of(self._last[2])
        pieces = cell.size - parts.layout.fixed_ids
        # Otherwise training has an error or a warning to give.
        if not editing.required_piece_count(parts.model) <= pieces <= len(parts.model.pieces):
            return None
        training = {**parts.training, **learner.settings()}
        return parts._replace(model=editing.truncate(parts.model, pieces), training=training)


def by_analysis(cells: Sequence[Cell]) -> list[Cell]:
    """Put the cells together that share an analysis of the corpus, the larger sizes first."""
    groups: dict[str, list[Cell]] = {}
    families = [cell.family for cell in cells]
    for cell in sorted(cells, key=lambda cell: (families.index(cell.family), -cell.size)):
        try:
            key = _analysis_key(_trainer(cell))
        except KotokError:  # Kiwi's trainer, or a cell that will fail in its turn
            key = ""
        groups.setdefault(key, []).append(cell)
    return [cell for group in groups.values() for cell in group]


def _trainer(cell: Cell) -> Trainer:
    options = {"character_coverage": cell.character_coverage}
    layout = make_layout(DEFAULT_SPECIAL_TOKENS, 0, cell.spaces, cell.byte_fallback)
    return Trainer.for_stages(parse_strategy(cell.strategy, learner_options=options), layout)


def _analysis_key(trainer: Trainer) -> str:
    return json.dumps(trainer.unit_counter().description)
