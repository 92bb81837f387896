"""Extends a language model's tokenizer with Korean, and measures the tokenizer and the model."""

import argparse
import copy
import math
import sys
from collections.abc import Callable, Iterator
from itertools import islice
from pathlib import Path
from typing import Any

import kotok
from kotok._util.extras import require
from kotok.cli.console import OneLineParser, run_command, write_lines
from kotok.cli.options import add_flag, add_option
from kotok.compare.inputs.gold import GoldSentence, read_gold
from kotok.compare.measures.boundaries import boundary_scores
from kotok.corpus import read_corpus
from kotok.text.display import aligned
from kotok.training.llm.spelling import HANGUL_RUN
from kotok.training.llm.tokenizer_argument import as_tokenizer

_LOSS_CHARS = 100


def main() -> int:
    parser = OneLineParser(description=__doc__)
    help = "the folder or Hub name of a causal language model, or with --pattern a tiktoken file"
    parser.add_argument("model", help=help)
    add_option(parser, "--pattern", "REGEX", "the split pattern of the tiktoken file")
    paths: dict[str, Any] = {"nargs": "+", "type": Path, "required": True}
    add_option(parser, "--train", "PATH", "the text to learn from", **paths)
    add_option(parser, "--test", "PATH", "test files; kotok detects which are Korean", **paths)
    add_option(parser, "--gold", "FILE", "a file of gold morphemes", type=Path, required=True)
    add_option(parser, "--add", "N", "how many ids to add", type=int, default=8000)
    add_flag(parser, "--phrases", "also measure an extension whose tokens span spaces")
    help = "measure the model's loss on this many lines of each Korean file; 0 skips the model"
    add_option(parser, "--loss-lines", "N", help, type=int, default=8)
    help = "save the add_tokens tokenizer, with spaces, as a control for examples/adapt_llm.py"
    add_option(parser, "--save-control", "FOLDER", help, type=Path)
    arguments = parser.parse_args()
    return run_command(parser.prog, lambda: run(arguments))


def run(arguments: argparse.Namespace) -> None:
    transformers = require("transformers", "this benchmark")
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    if arguments.pattern:
        loaded, base = None, kotok.load(arguments.model, pattern=arguments.pattern)
    else:
        loaded = transformers.AutoTokenizer.from_pretrained(arguments.model)
        base = as_tokenizer(loaded, "model")
    extended = kotok.extend(base, arguments.train, arguments.add)
    files = [list(read_corpus(path)) for path in arguments.test]
    korean = [lines for lines in files if sum(map(has_hangul, lines)) > len(lines) / 2]
    others = [line for lines in files if lines not in korean for line in lines]

    tokenizers = {"base": base, "kotok extend": extended}
    if arguments.phrases:
        with_phrases = kotok.extend(base, arguments.train, arguments.add, phrases=True)
        tokenizers["kotok extend --phrases"] = with_phrases
    if loaded is not None:
        pieces = kotok.train(arguments.train, f"mecab+bpe-{3 * arguments.add}")
        for name, spaces in (("add_tokens, with spaces", True), ("add_tokens, bare", False)):
            added = with_added_tokens(loaded, pieces, arguments.add, spaces)
            tokenizers[name] = as_tokenizer(added, "model")
            if spaces and arguments.save_control:
                added.save_pretrained(arguments.save_control)
    every_line = [line for lines in korean for line in lines]
    write_lines(
        aligned(list(length_table(tokenizers, every_line, others, read_gold(arguments.gold))))
    )

    if loaded is not None and (count := arguments.loss_lines):
        texts = [[line for lines in korean for line in lines[:count]], others[: 4 * count]]
        model = transformers.AutoModelForCausalLM.from_pretrained(arguments.model, dtype="float32")
        write_lines(["", *aligned(list(loss_table(model.eval(), base, extended, texts)))])


def has_hangul(text: str) -> bool:
    return HANGUL_RUN.search(text) is not None


def with_added_tokens(loaded: Any, korean: kotok.Tokenizer, add: int, spaces: bool) -> Any:
    """The usual way: train a Korean tokenizer, and add its Hangul pieces as whole strings."""
    pieces = map(korean.id_to_piece, range(korean.vocab_size))
    space = " " if spaces else ""
    texts = (piece.replace("▁", space) for piece in pieces)
    hangul = dict.fromkeys(text for text in texts if HANGUL_RUN.fullmatch(text))
    tokenizer = copy.deepcopy(loaded)
    tokenizer.add_tokens(list(islice(hangul, add)))
    return tokenizer


def length_table(
    tokenizers: dict[str, kotok.Tokenizer],
    korean: list[str],
    others: list[str],
    gold: list[GoldSentence],
) -> Iterator[list[str]]:
    yield [
        "Tokenizer",
        "Ids",
        "Tokens per eojeol",
        "÷ the base",
        "Lone spaces",
        "Noun edges",
        "Boundary F1",
        "Other lines changed",
    ]
    eojeols = sum(len(line.split()) for line in korean)
    others_before = tokenizers["base"].encode_batch(others)
    totals = {}
    for name, tokenizer in tokenizers.items():
        rows = tokenizer.encode_batch(korean)
        total = sum(map(len, rows))
        totals[name] = total
        space = tokenizer.encode("0 ")[-1]
        scores = {score.measure: score.value for score in boundary_scores(tokenizer, name, gold)}
        pairs = zip(tokenizer.encode_batch(others), others_before, strict=True)
        changed = sum(after != before for after, before in pairs)
        yield [
            name,
            f"{tokenizer.vocab_size:,}",
            f"{total / eojeols:.2f}",
            f"{total / totals['base']:.3f}",
            f"{sum(row.count(space) for row in rows) / total:.1%}",
            f"{scores['noun_edges']:.3f}",
            f"{scores['boundary_f1']:.3f}",
            f"{changed:,} of {len(others):,}",
        ]


def loss_table(
    model: Any, base: kotok.Tokenizer, extended: kotok.Tokenizer, texts: list[list[str]]
) -> Iterator[list[str]]:
    size = extended.vocab_size
    ways: dict[str, Callable[[Any], object]] = {
        "from old pieces": lambda lm: kotok.resize_embeddings(lm, base, extended),
        "transformers' default": lambda lm: lm.resize_token_embeddings(size),
        "random": lambda lm: lm.resize_token_embeddings(size, mean_resizing=False),
    }
    texts = [[line[:_LOSS_CHARS] for line in lines] for lines in texts]
    yield ["New rows", "Korean, bits per character", "Other, bits per character"]
    yield ["(characters)", *(f"{sum(map(len, lines)):,}" for lines in texts)]
    yield ["none: the base", *(bits_per_character(model, base, lines) for lines in texts)]
    for name, resize in ways.items():
        require("torch", "this benchmark").manual_seed(0)
        resized = copy.deepcopy(model)
        resize(resized)
        yield [name, *(bits_per_character(resized, extended, lines) for lines in texts)]


def bits_per_character(model: Any, tokenizer: kotok.Tokenizer, lines: list[str]) -> str:
    """The model reads each line on its own, after a line end."""
    torch = require("torch", "this benchmark")
    nats = 0.0
    for line in lines:
        ids = torch.tensor([tokenizer.encode("\n") + tokenizer.encode(line)])
        with torch.no_grad():
            nats += model(ids, labels=ids).loss.item() * (ids.shape[1] - 1)
    return f"{nats / math.log(2) / sum(map(len, lines)):.3f}" if lines else ""


if __name__ == "__main__":
    sys.exit(main())
