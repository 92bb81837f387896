"""Says which files the arguments of a command name, so that no output replaces one of them."""

import os
from collections.abc import Sequence
from pathlib import Path

from kotok._util.overwriting import Input
from kotok.core.file_format import is_tokenizer_file
from kotok.corpus import Corpus, Reader
from kotok.errors import KotokError
from kotok.loading import shipped_tokenizers


def corpus_input(paths: Sequence[Path]) -> Input:
    """`--weight` and `--sample` turn a folder into its files, so this starts from the arguments."""
    return Reader(Corpus(paths, skip_bad=True)).input


def tokenizer_input(source: str, role: str = "the tokenizer itself") -> Input:
    """Return the file of a shipped name, or the path, or the files of a folder."""
    path = shipped_tokenizers().get(source, Path(source))
    return Input(role, list(path.glob("*")) if os.path.isdir(path) else [path.absolute()])


def check_output_was_named(output: Path, inputs: Sequence[Path]) -> None:
    """If the user forgets the output's name, `-o *.txt` makes the first corpus file the output."""
    is_named_alike = output.suffix and any(path.suffix == output.suffix for path in inputs)
    if is_named_alike and os.path.isfile(output) and not is_tokenizer_file(output):
        raise KotokError(f"{output} exists and is named like the corpus; give -o another file")
