"""The arguments that say which text to read, and how."""

import argparse
from pathlib import Path
from typing import Any

from kotok.cli.options import add_encoding_option, add_flag, add_option, add_quiet_flag, values_of
from kotok.corpus import Corpus
from kotok.corpus.formats import FORMATS
from kotok.corpus.paths import corpus_files
from kotok.corpus.reader import READING_OPTIONS
from kotok.errors import KotokError

CORPUS_HELP = (
    "text, CSV, TSV, JSON, Parquet or xlsx files, which may be compressed; a folder; "
    "a pattern such as '*.txt'; or - for standard input"
)


def add_reading_options(parser: argparse.ArgumentParser) -> Any:
    """Add `READING_OPTIONS` and --quiet, and return the group that holds the reading options."""
    add_quiet_flag(parser)
    group = parser.add_argument_group("reading the input")
    add_option(group, "--format", None, "the input's format (default: detect it)", choices=FORMATS)
    add_layout_options(group)
    return group


def add_layout_options(group: Any) -> None:
    """Add `READING_OPTIONS` but for --format, which `kotok export` uses for its output."""
    help = "the text column's name or number, or a JSON path such as data.text; may be repeated"
    add_option(group, "--column", "NAME", help, action="append")
    help = "whether tables have a header row (default: ask unless it is plain)"
    group.add_argument("--header", action=argparse.BooleanOptionalAction, help=help)
    help = "the character between the cells of a table, or `tab` (default: detect it)"
    add_option(group, "--delimiter", "CHAR", help, type=_delimiter)
    help = "whether quotes enclose cells, or are part of the text (default: detect it in a TSV)"
    group.add_argument("--quoting", action=argparse.BooleanOptionalAction, help=help)
    add_encoding_option(group)
    add_flag(group, "--skip-bad", "skip and count broken rows and lines that cannot be decoded")


def add_corpus_arguments(
    parser: argparse.ArgumentParser, *, weighted: bool = True, required: bool = True
) -> None:
    nargs = "+" if required else "*"
    parser.add_argument("corpus", nargs=nargs, type=Path, metavar="CORPUS", help=CORPUS_HELP)
    group = add_reading_options(parser)
    parser.set_defaults(weight=[])
    if weighted:
        add_option(group, "--weight", "PATH=N", "count a file or folder N times", action="append")
    help = "keep only this share of the texts, such as 0.1, in the whole corpus or in PATH"
    add_option(group, "--sample", "[PATH=]SHARE", help, action="append", default=[])
    add_flag(group, "--dedup", "drop each text that repeats an earlier one")


def corpus_from(arguments: argparse.Namespace, join: str | None = None) -> Corpus:
    files = corpus_files(arguments.corpus)
    weights = _values_by_file(files, "--weight", arguments.weight, int)
    samples = _values_by_file(files, "--sample", arguments.sample, float)
    parts: list[Any] = arguments.corpus
    if weights or samples:
        parts = [
            Corpus(file, weight=weights.get(file, 1), sample=samples.get(file, 1.0))
            for file in files
        ]
    return Corpus(parts, join=join, **values_of(arguments, "dedup", *READING_OPTIONS))


def _delimiter(argument: str) -> str:
    return "\t" if argument in ("tab", "\\t") else argument


def _values_by_file(
    files: list[Path], option: str, settings: list[str], number_type: type
) -> dict[Path, Any]:
    """Parse settings such as `law/=3` or `0.1`, and return the number that applies to each file."""
    values: dict[Path, Any] = {}
    resolved = {file: file.resolve() for file in files} if settings else {}
    # Settings with a path come last, so that they win over a setting for all files.
    for setting in sorted(settings, key=lambda setting: "=" in setting):
        path, _, number = setting.rpartition("=")
        try:
            value = number_type(number)
        except ValueError:
            example = "law/=3" if number_type is int else "wiki/=0.1"
            raise KotokError(f"{option} is {setting!r}; write it like {example}") from None
        named = {file.resolve() for file in corpus_files([Path(path)])} if path else None
        chosen = [file for file in files if named is None or resolved[file] in named]
        if not chosen:
            raise KotokError(f"{option} names {path}, which is not in the corpus; add it there too")
        values.update(dict.fromkeys(chosen, value))
    return values
