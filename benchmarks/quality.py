"""Scores a tokenizer beside a SentencePiece baseline: morpheme boundaries, and length."""

import argparse
import sys
from pathlib import Path

import sentencepiece
from sample_corpus import nonblank_lines

import kotok
from kotok.cli.console import OneLineParser, run_command, write_lines, write_table
from kotok.evaluation.gold import read_gold
from kotok.evaluation.measures import boundary_scores


def main() -> int:
    parser = OneLineParser(description=__doc__)
    parser.add_argument("-t", "--tokenizer", default="mecab+bpe-32k", metavar="NAME_OR_FILE")
    parser.add_argument("--baseline", required=True, metavar="FILE", help="a SentencePiece .model")
    parser.add_argument("--gold", required=True, type=Path, metavar="FILE", help="gold morphemes")
    parser.add_argument("--test", required=True, nargs="+", type=Path, metavar="PATH")
    arguments = parser.parse_args()
    return run_command(parser.prog, lambda: run(arguments))


def run(arguments: argparse.Namespace) -> None:
    tokenizer = kotok.load(arguments.tokenizer)
    try:
        baseline = sentencepiece.SentencePieceProcessor(model_file=arguments.baseline)
    except (OSError, RuntimeError) as error:
        raise kotok.KotokError(
            f"cannot load {arguments.baseline} ({error}); give a SentencePiece .model file"
        ) from None

    def our_ends(text: str) -> list[int]:
        return [end for _, end in tokenizer.align(text).offsets]

    def baseline_ends(text: str) -> list[int]:
        return [end for _, end in baseline.encode(text, return_type="offset_mapping")["offsets"]]

    gold = list(read_gold(arguments.gold))
    rows = [["tokenizer", "boundary F1", "noun edges"]]
    for name, ends in ((arguments.tokenizer, our_ends), ("baseline", baseline_ends)):
        rows.append([name, *(f"{score:.4f}" for score in boundary_scores(ends, gold))])
    write_table(rows)
    write_lines([""])

    counts = []
    for path in arguments.test:
        lines = nonblank_lines([path])
        ours, theirs = tokenizer.encode_batch(lines), baseline.encode(lines)
        counts.append((path.name, sum(map(len, ours)), sum(map(len, theirs))))
    counts.append(("all", sum(row[1] for row in counts), sum(row[2] for row in counts)))
    write_table(
        [["text", "tokens", "baseline", "ratio"]]
        + [[name, f"{n:,}", f"{base:,}", f"{n / base:.3f}"] for name, n, base in counts]
    )


if __name__ == "__main__":
    sys.exit(main())
