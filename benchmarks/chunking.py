"""Times `chunk` on a text and on one ten times as long, and `truncate` on the longer one."""

import argparse
import sys
import time
from collections.abc import Callable
from itertools import islice, pairwise
from pathlib import Path
from statistics import mean
from typing import TypeVar

import kotok
from kotok.chunking.text_chunk import TextChunk
from kotok.cli.console import OneLineParser, run_command, write_lines
from kotok.cli.options import add_option
from kotok.corpus import read_corpus
from kotok.text.display import aligned

T = TypeVar("T")

_MAX_TOKENS, _OVERLAP = 510, 50
_MOST_LINES = 100_000


def main() -> int:
    parser = OneLineParser(description=__doc__)
    parser.add_argument("corpus", type=Path, metavar="PATH", help="the lines to make texts of")
    help = "the tokenizers to measure"
    add_option(parser, "-t --tokenizers", "NAME", help, nargs="+", default=("mecab+bpe-32k",))
    add_option(parser, "--megabytes", "N", "the size of the longer text", type=float, default=10)
    arguments = parser.parse_args()
    return run_command(parser.prog, lambda: run(arguments))


def run(arguments: argparse.Namespace) -> None:
    lines = list(islice(read_corpus(arguments.corpus), _MOST_LINES))
    shapes = {
        "paragraphs": "\n\n".join(lines),
        "one line": " ".join(lines),
        "no spaces": "".join("".join(lines).split()),
        "one syllable": "가",
        "flags": "🇰🇷",
    }
    size = int(arguments.megabytes * 1e6)
    times = ["Seconds", "÷ a tenth", "÷ encoding the chunks", "truncate, ms"]
    rows = [["Tokenizer", "Text", *times, "Mean tokens", "Mean overlap"]]
    for name in arguments.tokenizers:
        tok = kotok.load(name)
        for shape, sample in shapes.items():
            rows.append([Path(name).name, shape, *measure(tok, sample, size)])
    write_lines(aligned(rows, left_columns=2))


def measure(tok: kotok.Tokenizer, sample: str, size: int) -> list[str]:
    text, tenth = repeated(sample, size), repeated(sample, size // 10)
    tok.chunk(tenth, _MAX_TOKENS, _OVERLAP)  # the dictionary builds its tables as it is used
    _, tenth_seconds = timed(lambda: tok.chunk(tenth, _MAX_TOKENS, _OVERLAP))
    chunks, seconds = timed(lambda: tok.chunk(text, _MAX_TOKENS, _OVERLAP))
    tokens, encode_seconds = timed(lambda: [len(tok.encode(chunk.text)) for chunk in chunks])
    _, truncate_seconds = timed(lambda: tok.truncate(text, _MAX_TOKENS))
    overlaps = [len(tok.encode(text[b.start : a.end])) for a, b in pairwise(chunks)] or [0]
    if max(tokens) > _MAX_TOKENS or max(overlaps) > _OVERLAP or loses_text(text, chunks):
        raise kotok.KotokError("a chunk is too long or text was lost, so the times mean nothing")
    return [
        f"{seconds:.2f}",
        f"{seconds / tenth_seconds:.1f}",
        f"{seconds / encode_seconds:.1f}",
        f"{1000 * truncate_seconds:.1f}",
        f"{mean(tokens):.0f}",
        f"{mean(overlaps):.1f}",
    ]


def repeated(sample: str, size: int) -> str:
    """Return a text of about `size` bytes."""
    data = sample.encode()
    return (data * (size // len(data) + 1))[:size].decode(errors="ignore")


def timed(work: Callable[[], T]) -> tuple[T, float]:
    started = time.process_time()
    result = work()
    return result, max(time.process_time() - started, 1e-6)


def loses_text(text: str, chunks: list[TextChunk]) -> bool:
    ends = [0, *(chunk.end for chunk in chunks)]
    starts = [*(chunk.start for chunk in chunks), len(text)]
    return any(text[end:start].strip() for end, start in zip(ends, starts, strict=True))


if __name__ == "__main__":
    sys.exit(main())
