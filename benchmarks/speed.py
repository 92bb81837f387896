"""Times kotok beside its peers, and its methods, threads and commands beside each other."""

import argparse
import sys
import tempfile
import time
from collections.abc import Iterable
from pathlib import Path

from timing import analyzer, beside_peers, calls, commands, processes, threads, worst_cases
from timing.bench import Bench

import kotok
from kotok.cli.console import OneLineParser, note, run_command, write_lines
from kotok.cli.options import add_option
from kotok.compare.inputs.sample_text import sample_train_and_test
from kotok.corpus import read_corpus
from kotok.text.display import aligned

# The peers come first, since some keep a cache and must get text that is new to the process.
# kotok keeps a cache only for user words, so the other sections can use that text again.
_SECTIONS = {
    "peers": beside_peers.measure,
    "calls": calls.measure,
    "analyzer": analyzer.measure,
    "threads": threads.measure,
    "commands": commands.measure,
    "start": processes.measure,
    "worst": worst_cases.measure,
}


def main() -> int:
    parser = OneLineParser(description=__doc__)
    add_option(parser, "--train", "PATH", "text to train the peers on", nargs="+", type=Path)
    add_option(parser, "--test", "PATH", "texts to time, each in a column", nargs="+", type=Path)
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

    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(texts, train, arguments.megabytes, Path(folder))
        for name, measure in _SECTIONS.items():
            if name in (arguments.sections or _SECTIONS):
                start = time.perf_counter()
                for title, rows in measure(bench):
                    write_lines([title, *aligned(rows), ""])
                note(f"The section {name} took {time.perf_counter() - start:.0f} s")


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
