"""Times a training step of a Llama with a `MorphemeEmbedding`, beside the same model without."""

import argparse
import sys
import time
from collections.abc import Callable
from itertools import islice
from pathlib import Path
from statistics import median
from typing import Any

import kotok
from kotok._util.extras import require
from kotok.cli.console import OneLineParser, run_command, write_lines
from kotok.cli.options import add_option
from kotok.corpus import read_corpus
from kotok.text.display import aligned

_CONTEXT, _HEAD_WIDTH = 128, 64


def main() -> int:
    parser = OneLineParser(description=__doc__)
    parser.add_argument("corpus", type=Path, metavar="PATH", help="the text to train on")
    default = ("mecab-nouns+bpe-32k",)
    add_option(parser, "-t --tokenizers", "NAME", "what to measure", nargs="+", default=default)
    add_option(parser, "--layers", "N", "the model's layers", type=int, default=4)
    add_option(parser, "--width", "N", "its hidden size", type=int, default=256)
    add_option(parser, "--batch", "N", f"rows of {_CONTEXT} tokens a step", type=int, default=16)
    add_option(parser, "--rounds", "N", "the steps to time", type=int, default=7)
    arguments = parser.parse_args()
    return run_command(parser.prog, lambda: run(arguments))


def run(arguments: argparse.Namespace) -> None:
    require("torch", "this benchmark").set_num_threads(1)
    rows = [["Tokenizer", "morpheme_parts, s", "Plain step, s", "Tied step, s", "Tied ÷ plain"]]
    for name in arguments.tokenizers:
        rows.append([Path(name).name, *measure(kotok.load(name), arguments)])
    write_lines(aligned(rows))


def measure(tok: kotok.Tokenizer, arguments: argparse.Namespace) -> list[str]:
    parts_seconds = cpu_seconds(tok.morpheme_parts)
    ids = batch_of_ids(tok, arguments.corpus, arguments.batch)
    plain, tied = llama(tok, arguments), llama(tok, arguments)
    kotok.MorphemeEmbedding(tok, arguments.width).attach(tied)
    steps = [training_step(plain, ids), training_step(tied, ids)]
    for step in steps:
        step()  # the first step also makes the optimizer's state
    # The models take turns, so that a busy moment of the machine slows both.
    rounds = [[cpu_seconds(step) for step in steps] for _ in range(arguments.rounds)]
    plain_seconds, tied_seconds = map(median, zip(*rounds, strict=True))
    ratio = median(tied_step / plain_step for plain_step, tied_step in rounds)
    return [f"{parts_seconds:.2f}", f"{plain_seconds:.2f}", f"{tied_seconds:.2f}", f"{ratio:.3f}"]


def batch_of_ids(tok: kotok.Tokenizer, corpus: Path, row_count: int) -> Any:
    size = row_count * _CONTEXT
    ids = tok.encode(" ".join(islice(read_corpus(corpus), size)))
    if len(ids) < size:
        raise kotok.KotokError(f"a step needs {size:,} tokens; give more text, or lower --batch")
    return require("torch", "this benchmark").tensor(ids[:size]).view(row_count, _CONTEXT)


def llama(tok: kotok.Tokenizer, arguments: argparse.Namespace) -> Any:
    """One matrix serves as its input and its head, which is the quickest plain model."""
    transformers = require("transformers", "this benchmark")
    config = transformers.LlamaConfig(
        vocab_size=tok.vocab_size,
        hidden_size=arguments.width,
        intermediate_size=3 * arguments.width,
        num_hidden_layers=arguments.layers,
        num_attention_heads=max(arguments.width // _HEAD_WIDTH, 1),
        tie_word_embeddings=True,
    )
    return transformers.LlamaForCausalLM(config)


def training_step(model: Any, ids: Any) -> Callable[[], None]:
    optimizer = require("torch", "this benchmark").optim.AdamW(model.parameters(), fused=True)

    def step() -> None:
        model(ids, labels=ids).loss.backward()
        optimizer.step()
        optimizer.zero_grad()

    return step


def cpu_seconds(work: Callable[[], object]) -> float:
    start = time.process_time()
    work()
    return time.process_time() - start


if __name__ == "__main__":
    sys.exit(main())
