"""Trains a small language model with each tokenizer, untied and tied, for docs/language-models.md.

Run the same command again to go on after a stop. Run it several times at once to use more cores.
"""

import argparse
import functools
import sys
from collections.abc import Iterator
from pathlib import Path

from lm_parts import design
from lm_parts.tables import Results, report_lines
from lm_parts.work_folder import WorkFolder

import kotok
from kotok._util.arguments import check_number, check_whole_number
from kotok._util.extras import require
from kotok.cli.console import OneLineParser, note, run_command, write_lines
from kotok.cli.options import add_flag, add_option
from kotok.compare.inputs.texts import Domain, TextRecord, all_lines, name_paths
from kotok.compare.language_models import plan
from kotok.compare.language_models.recipe import HEAD_WIDTH, Recipe
from kotok.compare.language_models.scored_text import ScoredText
from kotok.compare.language_models.streams import shuffled_sample
from kotok.corpus import read_corpus
from kotok.corpus.paths import corpus_files

_MAIN_TFLOPS = 12.0


class Experiment:
    """The texts and the settings that all runs share."""

    def __init__(self, arguments: argparse.Namespace) -> None:
        self._size: int = check_whole_number("--size", arguments.size, 1, 10**6)
        self._threads: int = check_whole_number("--threads", arguments.threads, 1, 1024)
        layers = check_whole_number("--layers", arguments.layers, 1, 100)
        check_number("--tflops", arguments.tflops, 0.001, 10**6)
        self._plan = plan.Plan(arguments.tflops, Recipe(layers, arguments.width))

        skipped = (*design.NOT_KOREAN, *design.LEFT_OUT)
        self._train_files = list(_domain_files(arguments.corpora / "train", skipped).values())
        test_files = _domain_files(arguments.corpora / "test", design.NOT_KOREAN)
        self.domains = [Domain.of(name, list(read_corpus(test_files[name]))) for name in test_files]
        settings = {
            "size": self._size,
            "tflops": self._plan.tflops,
            **self._plan.recipe._asdict(),
            "method": plan.METHOD,
            "training text": TextRecord.of("train", "", self._train_lines()).sha256,
            "test text": TextRecord.of("test", "", all_lines(self.domains)).sha256,
        }
        self.folder = WorkFolder(arguments.folder, settings)

    def make_run(self, row: design.Row, seed: int, checkpoint: Path) -> plan.Run:
        from kotok.compare.language_models.probe import run_probe

        tokenizer = self.folder.tokenizer(row.tokenizer, lambda: self._train(row.tokenizer))
        note(f"Training a model with {row}, seed {seed}")

        def tied_embedding(width: int) -> "kotok.MorphemeEmbedding":
            parts = design.syllable_parts(tokenizer) if row.tying == "syllables" else None
            return kotok.MorphemeEmbedding(tokenizer, width, parts=parts)

        return run_probe(
            tokenizer,
            shuffled_sample(self._train_lines(), self._plan.sample_characters, seed),
            ScoredText(tokenizer, plan.sample_domains(self.domains), self._threads).stream,
            self._plan,
            seed=seed,
            threads=self._threads,
            checkpoint_path=checkpoint,
            log=note,
            make_embedding=None if row.tying == "untied" else tied_embedding,
        )

    def _train(self, name: str) -> kotok.Tokenizer:
        note(f"Training the tokenizer {name}")
        return design.train_tokenizer(name, self._train_lines(), self._size, self._threads)

    def _train_lines(self) -> Iterator[str]:
        return iter(read_corpus(self._train_files))


def _domain_files(folder: Path, skipped: tuple[str, ...]) -> dict[str, Path]:
    files = name_paths(corpus_files([folder]))
    return {name: file for name, file in files.items() if name not in skipped}


def main() -> int:
    parser = OneLineParser(description=__doc__)
    help = "a folder with train and test in it, each with a file for each domain"
    parser.add_argument("corpora", type=Path, help=help)
    parser.add_argument("folder", type=Path, help="where the tokenizers and the runs are kept")
    add_flag(parser, "--report", "train nothing, and print the runs that have finished")
    add_option(parser, "--size", "N", "the ids of each tokenizer", type=int, default=32_000)
    help = "the compute for each model"
    add_option(parser, "--tflops", "N", help, type=float, default=_MAIN_TFLOPS)
    add_option(parser, "--layers", "N", "the model's layers", type=int, default=Recipe().layers)
    help = f"the model's width, a multiple of {HEAD_WIDTH}"
    widths = range(HEAD_WIDTH, 2049, HEAD_WIDTH)
    add_option(parser, "--width", "N", help, type=int, choices=widths, default=Recipe().width)
    add_option(parser, "--threads", "N", "the threads of this process", type=int, default=1)
    arguments = parser.parse_args()
    return run_command(parser.prog, lambda: run(arguments))


def run(arguments: argparse.Namespace) -> None:
    require("torch", "the experiment")
    experiment = Experiment(arguments)
    if not arguments.report:
        for row, seed in design.runs_in_order():
            make = functools.partial(experiment.make_run, row, seed)
            experiment.folder.make_run(row, seed, make)
    write_lines(report_lines(Results(experiment.folder, experiment.domains)))


if __name__ == "__main__":
    sys.exit(main())
