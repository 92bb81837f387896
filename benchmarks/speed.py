"""Times every shipped tokenizer and every way in, beside the peers. Prints Markdown tables."""

import argparse
import os
import re
import sys
import tempfile
from collections.abc import Iterable
from pathlib import Path

from timing import (
    beside_peers,
    commands,
    every_way,
    for_llms,
    processes,
    shipped,
    threads,
    worst_cases,
)
from timing.bench import Bench, Rows

import kotok
from kotok.cli.console import OneLineParser, note, run_command, write_lines
from kotok.cli.options import add_option
from kotok.compare.inputs.sample_text import sample_train_and_test
from kotok.corpus import read_corpus
from kotok.text.display import visible

# Each section loads its own copy of any tokenizer that has a cache, so all can use the same text.
_SECTIONS = {
    "batches": beside_peers.measure,
    "llms": for_llms.measure,
    "ways": every_way.measure,
    "shipped": shipped.measure,
    "commands": commands.measure,
    "threads": threads.measure,
    "start": processes.measure,
    "worst": worst_cases.measure,
}
_TOKENIZER_NAME = re.compile(r"(?<![`\w+-])[a-z-]+\+[a-z+]+-[0-9]+k")


def main() -> int:
    parser = OneLineParser(description=__doc__)
    add_option(parser, "--train", "PATH", "text to train the peers on", nargs="+", type=Path)
    add_option(parser, "--test", "PATH", "Korean texts to time", nargs="+", type=Path)
    add_option(parser, "--english", "PATH", "English text, for the section llms", type=Path)
    add_option(parser, "--code", "PATH", "source code, for the section llms", type=Path)
    add_option(parser, "--o200k", "FILE", "tiktoken's file o200k_base.tiktoken", type=Path)
    help = "a folder that an older kotok is installed in, as by pip install --target"
    add_option(parser, "--older", "FOLDER", help, type=Path)
    help = "the sections to run (default: all)"
    add_option(parser, "--sections", None, help, nargs="+", choices=_SECTIONS)
    help = (
        "the most to take from each test text, and the size of the longest worst case "
        "(default: 10, or 1 without --test)"
    )
    add_option(parser, "--megabytes", "N", help, type=float)
    arguments = parser.parse_args()
    if bool(arguments.train) != bool(arguments.test):
        parser.error("give both --train and --test, or neither")
    if arguments.megabytes is None:
        arguments.megabytes = 10 if arguments.test else 1
    if not 0.01 <= arguments.megabytes <= 1000:
        parser.error("give --megabytes from 0.01 to 1000")
    if arguments.older and not (arguments.older / "kotok" / "__init__.py").is_file():
        parser.error(f"{arguments.older} has no package kotok; give the folder that holds it")
    if arguments.o200k and not arguments.o200k.is_file():
        parser.error(f"there is no file {arguments.o200k}; check --o200k")
    return run_command(parser.prog, lambda: run(arguments))


def run(arguments: argparse.Namespace) -> None:
    train: Iterable[str]
    tests: dict[str, Iterable[str]]
    if arguments.train:
        train = read_corpus(arguments.train)
        tests = {path.name.partition(".")[0]: read_corpus(path) for path in arguments.test}
        if len(tests) < len(arguments.test):
            raise kotok.KotokError("two test texts have the same name; rename one")
    else:
        note("Using KoNLPy's small sample. Give --train and --test for real results.")
        train, test = sample_train_and_test()
        tests = {"konlpy": [*train, *test]}
    texts = {
        name: _distinct_lines(name, lines, arguments.megabytes) for name, lines in tests.items()
    }
    paths = {"English": arguments.english, "Code": arguments.code}
    other_texts = {
        name: _distinct_lines(name, read_corpus(path), arguments.megabytes)
        for name, path in paths.items()
        if path
    }

    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(
            texts,
            other_texts,
            train,
            arguments.megabytes,
            arguments.o200k,
            arguments.older,
            Path(folder),
        )
        for name, measure in _SECTIONS.items():
            if name in (arguments.sections or _SECTIONS):
                start = _cpu_seconds()
                for title, rows in measure(bench):
                    write_lines([title, "", *_markdown(rows), ""])
                note(f"The section {name} took {_cpu_seconds() - start:.0f} s of CPU time")


def _cpu_seconds() -> float:
    """Return the time that this process and its finished children have used."""
    return sum(os.times()[:4])


def _markdown(rows: Rows) -> list[str]:
    """Return the lines of a table. A column whose cells all start with a digit is right-aligned."""

    def line(cells: list[str]) -> str:
        shown = (_TOKENIZER_NAME.sub(r"`\g<0>`", visible(cell)) for cell in cells)
        return "| " + " | ".join(cell.replace("|", "\\|") for cell in shown) + " |"

    rules = [
        "--:" if all(cell[0].isdigit() for cell in column if cell) else "---"
        for column in zip(*rows[1:], strict=True)
    ]
    return [line(rows[0]), f"|{'|'.join(rules)}|", *map(line, rows[1:])]


def _distinct_lines(name: str, lines: Iterable[str], megabytes: float) -> list[str]:
    distinct: dict[str, None] = {}
    room = megabytes * 1e6
    for line in lines:
        if line not in distinct:
            distinct[line] = None
            room -= len(line.encode())
            if room <= 0:
                break
    if len(distinct) < 4:
        raise kotok.KotokError(f"{name} has {len(distinct)} distinct lines; give a longer text")
    return list(distinct)


if __name__ == "__main__":
    sys.exit(main())
