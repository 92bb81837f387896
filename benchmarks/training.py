"""Time and peak memory of training, beside plain sentencepiece, and on ten times the text."""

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
from kotok.corpus import read_corpus
from kotok.errors import KotokError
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
    parser.add_argument("corpus", nargs="+", type=Path, metavar="PATH")
    parser.add_argument("-s", "--strategy", default="mecab+bpe-32k")
    parser.add_argument("--memory", default="600MB", help="kotok's cap (default: 600MB)")
    parser.add_argument("--times", type=int, default=10, metavar="N", help="1 leaves that row out")
    parser.add_argument("--rounds", type=int, default=3, metavar="N", help="the fastest counts")
    arguments = parser.parse_args()
    return run_command(parser.prog, lambda: run(arguments))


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
    rows = [
        [
            name,
            *(f"{pick(s for s, _ in found):.1f}" for pick in (min, max)),
            f"{max(m for _, m in found) / 1e6:,.0f}",
        ]
        for name, found in runs.items()
    ]
    write_lines(aligned([["", "Fastest, s", "Slowest, s", "Peak MB"], *rows]))


def write_copies(path: Path, corpus: list[Path], copies: int) -> None:
    with path.open("w", encoding="utf-8") as file:
        for copy in range(copies):
            file.writelines(with_new_words(read_corpus(corpus), copy))


def with_new_words(lines: Iterator[str], shift: int) -> Iterator[str]:
    """More text has more distinct words, so some lines of each copy get other syllables."""
    shifted = {
        code: _SYLLABLES[(at + 28 * shift) % len(_SYLLABLES)] for at, code in enumerate(_SYLLABLES)
    }
    for number, line in enumerate(lines):
        yield f"{line if number % _NEW_WORDS_EVERY else line.translate(shifted)}\n"


def measure(arguments: list[object]) -> tuple[float, int]:
    """Return the seconds, and the most resident memory of the process and its children together."""
    start, peak = time.perf_counter(), 0
    process = psutil.Popen([sys.executable, *map(str, arguments)])
    while process.poll() is None:
        with contextlib.suppress(psutil.Error):
            family = [process, *process.children(recursive=True)]
            peak = max(peak, sum(member.memory_info().rss for member in family))
        time.sleep(_SAMPLE_SECONDS)
    if process.returncode:
        raise KotokError("a training failed, so its time would mean nothing; see its message")
    return time.perf_counter() - start, peak


if __name__ == "__main__":
    sys.exit(main())
