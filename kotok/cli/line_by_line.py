"""The input of the commands that write exactly one line for each text, in the same order."""

import argparse
from collections.abc import Iterator, Sequence
from pathlib import Path

from kotok._util.overwriting import Input, check_standard_output
from kotok.cli import options
from kotok.cli.console import note
from kotok.cli.corpus_options import CORPUS_HELP
from kotok.corpus import Corpus, Reader
from kotok.corpus.paths import STANDARD_INPUT
from kotok.corpus.reader import READING_OPTIONS


def add_files_argument(parser: argparse.ArgumentParser) -> None:
    help = f"{CORPUS_HELP}, which is the default"
    parser.add_argument("files", nargs="*", type=Path, metavar="FILE", help=help)


class InputTexts:
    """The texts of the files that a command names. An empty text replaces each skipped text."""

    def __init__(
        self, arguments: argparse.Namespace, others: Sequence[Input], join: str | None = None
    ) -> None:
        """`others` are the command's other inputs, which its output must not replace either."""
        files = arguments.files or [STANDARD_INPUT]
        reading = options.values_of(arguments, *READING_OPTIONS)
        # Detecting the format reads ahead, so a line in a pipe would wait for its answer.
        names_layout = any(reading[name] for name in ("column", "format", "delimiter", "header"))
        is_filter = files == [STANDARD_INPUT] and not names_layout
        if is_filter:
            reading["format"] = "text"
        self._reader = Reader(Corpus(files, join=join, **reading))
        self._shows_progress = options.shows_progress(arguments, files)
        self._is_quiet = arguments.quiet or is_filter
        check_standard_output([self._reader.input, *others])

    def batches(self, label: str) -> Iterator[list[str]]:
        """Yield the texts as they arrive. `label` names the work on the progress bar."""
        batches = self._reader.batches(label if self._shows_progress else None, keeps_places=True)
        return (batch.texts for batch in batches)

    def print_summary(self) -> None:
        note(str(self._reader.tally), self._is_quiet)
