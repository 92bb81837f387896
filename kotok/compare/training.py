"""Trains the cells of a comparison, and analyzes the corpus only once for each pre-tokenizer."""

import json
import subprocess
from collections.abc import Mapping, Sequence

from kotok._util.atomic_write import temporary_folder
from kotok._util.child_process import python_command
from kotok._util.extras import installed_release
from kotok.compare.grid import KIWI_TRAINER, Cell
from kotok.compare.measures.base import Setup
from kotok.core.file_format import Parts
from kotok.core.standalone import record_piece_counts
from kotok.corpus import Corpus, Reader
from kotok.errors import KotokError
from kotok.foreign.hugging_face import HuggingFaceTokenizer
from kotok.learners import Learner
from kotok.learners.bpe import learns_first_pieces_of
from kotok.models import editing
from kotok.own_tokenizer import OwnTokenizer, from_bytes, parts_of, to_bytes
from kotok.stages.layout import DEFAULT_SPECIAL_TOKENS, make_layout
from kotok.strategies.parsing import parse_strategy
from kotok.tokenizer import Tokenizer
from kotok.training.counting.learner_input import LearnerInput
from kotok.training.counting.resources import Resources
from kotok.training.counting.run import count_corpus
from kotok.training.counting.unit_counter import UnitCounter
from kotok.training.trainer import Trainer


class GridTrainer:
    """Trains one cell after another, and reuses the work of the cell before where it can.

    It holds the unit counts of only one pre-tokenizer at a time, since they can take a gigabyte.
    """

    def __init__(self, setup: Setup) -> None:
        self._setup = setup
        self._counts: Mapping[str, int] = {}
        self._counter_description: object = None
        self._last_learned: tuple[str, Learner, Parts] | None = None
        """The family, the learner and the result of the latest cell that was really learned."""

    def train(self, cell: Cell) -> tuple[Tokenizer, bytes]:
        """Return the tokenizer and its file, which has the same bytes as `kotok train` gives."""
        key = ["tokenizer", self._setup.texts.train, cell]
        if cell.family == KIWI_TRAINER:
            key += [installed_release(name, KIWI_TRAINER) for name in ("kiwipiepy", "tokenizers")]
            data = self._setup.store.data(key, lambda: _run_kiwi_trainer(cell, self._setup))
            return HuggingFaceTokenizer(data.decode(), cell.name), data
        trainer = _trainer_for(cell)
        key += [_analysis_key(trainer)]
        data = self._setup.store.data(key, lambda: self._learn(cell, trainer))
        return from_bytes(data, cell.name), data

    def _learn(self, cell: Cell, trainer: Trainer) -> bytes:
        counter, spans_spaces = trainer.unit_counter(), trainer.spans_spaces
        if counter.description != self._counter_description:
            self._counter_description, self._counts = None, {}  # free the old counts first
            key = ["counts", self._setup.texts.train, counter.description]
            self._counts = self._setup.store.json(key, lambda: self._count(counter))
            self._counter_description = counter.description
        counts = LearnerInput.of(
            counter.as_the_model_sees(self._counts, trainer.layout, spans_spaces)
        )
        if not spans_spaces and (smaller := self._truncate_last_learned(cell, trainer.learner)):
            return to_bytes(OwnTokenizer(record_piece_counts(smaller, counts.counts)))
        self._setup.log(f"Training {cell.name}")
        tokenizer = trainer.learn(counts, not self._setup.options.quiet, {}, [])
        self._last_learned = (cell.family, trainer.learner, parts_of(tokenizer))
        return to_bytes(tokenizer)

    def _count(self, counter: UnitCounter) -> Mapping[str, int]:
        self._setup.log(f"Analyzing the training text with {counter.pre_tokenizer.word}")
        reader = Reader(Corpus(self._setup.texts.train_lines(), format="text"))
        return count_corpus(reader, counter, Resources(self._setup.threads)).take(1)

    def _truncate_last_learned(self, cell: Cell, learner: Learner) -> Parts | None:
        """A smaller BPE vocabulary is the start of a larger one, so it need not be learned."""
        if self._last_learned is None:
            return None
        family, last_learner, parts = self._last_learned
        if family != cell.family or not learns_first_pieces_of(learner, last_learner):
            return None
        if parts.layout.fixed_ids + len(parts.model.pieces) < last_learner.vocab_size:
            return None
        pieces = cell.size - parts.layout.fixed_ids
        if pieces < editing.required_piece_count(parts.model):  # real training gives the error
            return None
        training = {**parts.training, **learner.settings()}
        return parts._replace(model=editing.truncate(parts.model, pieces), training=training)


def in_training_order(cells: Sequence[Cell]) -> list[Cell]:
    """Group the cells that share an analysis of the corpus, with the larger sizes first."""
    groups: dict[str, list[Cell]] = {}
    families = [cell.family for cell in cells]
    for cell in sorted(cells, key=lambda cell: (families.index(cell.family), -cell.size)):
        try:
            key = _analysis_key(_trainer_for(cell))
        except KotokError:  # Kiwi's trainer, or a cell whose error is reported when it is trained
            key = ""
        groups.setdefault(key, []).append(cell)
    return [cell for group in groups.values() for cell in group]


def _trainer_for(cell: Cell) -> Trainer:
    options = {"character_coverage": cell.character_coverage}
    layout = make_layout(DEFAULT_SPECIAL_TOKENS, 0, cell.spaces, cell.byte_fallback)
    return Trainer.for_stages(parse_strategy(cell.strategy, learner_options=options), layout)


def _analysis_key(trainer: Trainer) -> str:
    return json.dumps(trainer.unit_counter().description)


def _run_kiwi_trainer(cell: Cell, setup: Setup) -> bytes:
    """Return the tokenizer.json of Kiwi's own trainer.

    Its byte-level BPE learns pieces inside morphemes, but encodes with no analyzer. The trainer
    runs in a process of its own, so that a crash fails only this cell.
    """
    setup.log(f"Training {cell.name}")
    with temporary_folder() as folder:
        corpus, output = folder / "corpus.txt", folder / "tokenizer.json"
        with corpus.open("w", encoding="utf-8") as file:
            file.writelines(f"{line}\n" for line in setup.texts.train_lines())
        flags = f"--vocab-size {cell.size} --pretokenize j e vcp xsv --num-workers {setup.threads}"
        arguments = [str(corpus), str(output), *flags.split()]
        command = python_command("kiwipiepy.bpe_trainer", *arguments, holds_gil=True)
        result = subprocess.run(command, capture_output=True, cwd=folder)
        if result.returncode or not output.exists():
            last_line = result.stderr.decode(errors="replace").strip().rpartition("\n")[2]
            raise KotokError(
                f"Kiwi's trainer ended with status {result.returncode} ({last_line[-200:]}); "
                "try more text or another size"
            )
        return output.read_bytes()
