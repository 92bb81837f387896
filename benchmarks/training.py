"""Measures the time and peak memory of training, and what a memory cap costs."""

import argparse
import contextlib
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import psutil

from kotok._util.arguments import thread_count
from kotok.cli.console import OneLineParser, note, run_command, write_lines
from kotok.cli.options import add_option
from kotok.corpus import read_corpus
from kotok.errors import KotokError
from kotok.loading import load
from kotok.strategies.parsing import parse_size
from kotok.text.display import aligned

_SENTENCEPIECE = """
import sys, sentencepiece
sentencepiece.SentencePieceTrainer.train(
    input=sys.argv[1], model_prefix=sys.argv[2], vocab_size=sys.argv[3], num_threads=sys.argv[4],
    model_type="bpe", normalization_rule_name="identity", remove_extra_whitespaces=False,
    byte_fallback=True, character_coverage=0.9999, hard_vocab_limit=False, minloglevel=2,
)
"""
_SAMPLE_SECONDS = 0.1
_NEW_WORDS_EVERY = 100
_SYLLABLES = range(ord("가"), ord("힣") + 1)


def main() -> int:
    parser = OneLineParser(description=__doc__)
    parser.add_argument("corpus", nargs="+", type=Path, metavar="PATH", help="the training text")
    add_option(parser, "-s --strategy", "STRATEGY", "what kotok trains", default="mecab+bpe-32k")
    add_option(parser, "--memory", "SIZE", "the most memory that kotok may use", default="600MB")
    help = "instead, train with and without --memory, and count the tokens of these texts"
    add_option(parser, "--test", "PATH", help, nargs="+", type=Path)
    add_option(parser, "--baseline", "NAME_OR_FILE", "with --test: compare with this tokenizer")
    help = "also train on this many copies of the text; 1 skips that"
    add_option(parser, "--times", "N", help, type=int, default=10)
    add_option(parser, "--rounds", "N", "how many times to train with each", type=int, default=3)
    arguments = parser.parse_args()
    return run_command(parser.prog, lambda: (run_with_test if arguments.test else run)(arguments))


def run(arguments: argparse.Namespace) -> None:
    size = parse_size(arguments.strategy.rpartition("-")[2])
    with tempfile.TemporaryDirectory() as folder:
        once, many, output = (Path(folder, name) for name in ("once.txt", "many.txt", "out"))
        write_copies(once, arguments.corpus, 1)
        kotok = ["-m", "kotok", "train", "-q", "-s", arguments.strategy, "-o", output]
        kotok += ["--memory", arguments.memory]
        commands = {
            "sentencepiece": ["-c", _SENTENCEPIECE, once, output, size, thread_count(None)],
            "kotok": [*kotok, once],
        }
        runs: dict[str, list[tuple[float, int]]] = {name: [] for name in commands}
        for name in [*commands] * arguments.rounds:
            note(f"Training with {name}")
            runs[name].append(measure(commands[name]))
        if arguments.times > 1:
            note(f"Training with kotok on {arguments.times} times the text")
            write_copies(many, [once], arguments.times)
            runs[f"kotok, {arguments.times} times the text"] = [measure([*kotok, many])]
    rows = [["", "Fastest, s", "Slowest, s", "Peak MB"]]
    for name, results in runs.items():
        seconds, peaks = zip(*results, strict=True)
        megabytes = max(peaks) / 1e6
        rows.append([name, f"{min(seconds):.1f}", f"{max(seconds):.1f}", f"{megabytes:,.0f}"])
    write_lines(aligned(rows))


def run_with_test(arguments: argparse.Namespace) -> None:
    """Show what a memory cap costs: the tokens of the test texts, as a ratio to the first row."""
    texts = list(read_corpus(arguments.test))

    def tokens_of(tokenizer: str | Path) -> int:
        return sum(map(len, load(tokenizer).encode_batch(texts)))

    results = []
    if arguments.baseline:
        results.append((arguments.baseline, "", "", tokens_of(arguments.baseline)))
    with tempfile.TemporaryDirectory() as folder:
        output = Path(folder, "out.json")
        command = ["-m", "kotok", "train", *arguments.corpus, "-s", arguments.strategy]
        for cap in ([], ["--memory", arguments.memory]):
            name = " ".join(cap) or "no cap"
            note(f"Training with {name}")
            seconds, peak = measure([*command, "-q", "-o", output, *cap])
            results.append((name, f"{seconds:.1f}", f"{peak / 1e6:,.0f}", tokens_of(output)))
    first_tokens = results[0][-1]
    rows = [[*cells, f"{tokens:,}", f"{tokens / first_tokens:.4f}"] for *cells, tokens in results]
    write_lines(aligned([["", "Seconds", "Peak MB", "Tokens", "Ratio"], *rows]))


def write_copies(path: Path, corpus: list[Path], copies: int) -> None:
    with path.open("w", encoding="utf-8") as file:
        for copy in range(copies):
            file.writelines(with_new_words(read_corpus(corpus), copy))


def with_new_words(lines: Iterator[str], shift: int) -> Iterator[str]:
    """More text has more distinct words, so some lines of each copy get other syllables."""
    shifted = {
        code: _SYLLABLES[(index + 28 * shift) % len(_SYLLABLES)]
        for index, code in enumerate(_SYLLABLES)
    }
    for number, line in enumerate(lines):
        yield f"{line if number % _NEW_WORDS_EVERY else line.translate(shifted)}\n"


def measure(arguments: list[object]) -> tuple[float, int]:
    """Run Python. Return the seconds, and the peak memory of the process and its children."""
    start, peak = time.perf_counter(), 0
    process = psutil.Popen([sys.executable, *map(str, arguments)])
    while process.poll() is None:
        with contextlib.suppress(psutil.Error):
            family = [process, *process.children(recursive=True)]
            peak = max(peak, sum(member.memory_info().rss for member in family))
        time.sleep(_SAMPLE_SECONDS)
    if process.returncode:
        raise KotokError("a training failed, so its time is not valid; see the message above")
    return time.perf_counter() - start, peak


if __name__ == "__main__":
    sys.exit(main())
