"""The arguments that say which text to read, and how."""

import argparse
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

from kotok.core.file_format import START_BYTES, starts_like_ours
from kotok.corpus import Corpus
from kotok.corpus.formats import FORMATS
from kotok.corpus.paths import STANDARD_INPUT, corpus_files, corpus_folders, folder_holding
from kotok.errors import KotokError

T = TypeVar("T")

CORPUS_HELP = (
    "text, CSV, TSV, JSON, Parquet or xlsx, also packed; a folder; a pattern; or - for a pipe"
)


def add_format_options(parser: argparse.ArgumentParser) -> Any:
    group = parser.add_argument_group("reading")
    group.add_argument(
        "--column",
        action="append",
        metavar="NAME",
        help="the text column's name or number, or a JSON path such as data.text; may be repeated",
    )
    group.add_argument("--format", choices=FORMATS, help="of the input (default: as found)")
    group.add_argument(
        "--skip-bad", action="store_true", help="skip and count undecodable lines and broken rows"
    )
    return group


def add_corpus_arguments(parser: argparse.ArgumentParser, *, weighted: bool = True) -> None:
    parser.add_argument("corpus", nargs="+", type=Path, metavar="CORPUS", help=CORPUS_HELP)
    group = add_format_options(parser)
    parser.set_defaults(weight=[])
    if weighted:
        group.add_argument(
            "--weight", action="append", metavar="PATH=N", help="count that file or folder N times"
        )
    group.add_argument(
        "--sample",
        action="append",
        default=[],
        metavar="[PATH=]SHARE",
        help="keep this share of the texts, such as 0.1",
    )
    group.add_argument("--dedup", action="store_true", help="drop each text that came before")


def format_options(arguments: argparse.Namespace) -> dict[str, Any]:
    return {name: getattr(arguments, name) for name in ("column", "format", "encoding", "skip_bad")}


def corpus_from(arguments: argparse.Namespace, join: str | None = None) -> Corpus:
    files = corpus_files(arguments.corpus)
    weights = _by_file(files, "--weight", arguments.weight, int)
    samples = _by_file(files, "--sample", arguments.sample, float)
    parts: list[Any] = arguments.corpus
    if weights or samples:
        parts = [Corpus(x, weight=weights.get(x, 1), sample=samples.get(x, 1.0)) for x in files]
    corpus = Corpus(parts, join=join, dedup=arguments.dedup, **format_options(arguments))
    corpus._folders = corpus_folders(arguments.corpus)  # noqa: SLF001
    return corpus


def protect_inputs(inputs: list[Path], output: Path) -> None:
    if not os.path.isfile(output):
        if folder := folder_holding(output, corpus_folders(inputs)):
            raise KotokError(
                f"{output} is in {folder}, so the next run would read it as part of the corpus; "
                "give -o a file outside it"
            )
        return
    files = [file for file in corpus_files(inputs) if file != STANDARD_INPUT]
    if any(output.samefile(file) for file in files):
        raise KotokError(f"{output} is part of the corpus or the words; give -o another file")
    # `-o *.txt`, with the output's name forgotten, makes the first corpus file the output.
    if (
        output.suffix
        and any(path.suffix == output.suffix for path in inputs)
        and not _is_ours(output)
    ):
        raise KotokError(
            f"{output} exists and is named like the corpus; give -o another file, such as tok.json"
        )


def _is_ours(path: Path) -> bool:
    with path.open("rb") as file:
        return starts_like_ours(file.read(START_BYTES))


def _by_file(
    files: list[Path], option: str, settings: list[str], parse: Callable[[str], T]
) -> dict[Path, T]:
    values: dict[Path, T] = {}
    resolved = {file: file.resolve() for file in files} if settings else {}
    # One for a path wins over one for all.
    for setting in sorted(settings, key=lambda setting: "=" in setting):
        path, _, number = setting.rpartition("=")
        try:
            value = parse(number)
        except ValueError:
            example = "law/=3" if parse is int else "wiki/=0.1"
            raise KotokError(f"{option} is {setting!r}; write it like {example}") from None
        named = {file.resolve() for file in corpus_files([Path(path)])} if path else None
        chosen = [file for file in files if named is None or resolved[file] in named]
        if not chosen:
            raise KotokError(f"{option} names {path}, which is not in the corpus; add it there too")
        values.update(dict.fromkeys(chosen, value))
    return values
