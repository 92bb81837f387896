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
from kotok.compare.inputs.gold import GoldSentence, read_gold
from kotok.compare.measures.boundaries import boundary_scores
from kotok.corpus import read_corpus
from kotok.text.display import aligned
from kotok.training.llm.given import as_tokenizer
from kotok.training.llm.spelling import HANGUL_RUN

_LOSS_CHARS = 100


def main() -> int:
    parser = OneLineParser(description=__doc__)
    parser.add_argument("model", help="a causal model's folder or Hub name")
    paths: dict[str, Any] = {"nargs": "+", "type": Path, "required": True, "metavar": "PATH"}
    parser.add_argument("--train", help="text, or counts from `kotok count -s mecab`", **paths)
    parser.add_argument("--test", help="files; each is taken as Korean or not by its text", **paths)
    parser.add_argument("--gold", type=Path, required=True, help="gold morphemes")
    parser.add_argument("--add", type=int, default=8000, metavar="N")
    parser.add_argument(
        "--loss-lines", type=int, default=8, metavar="N", help="of each Korean file; 0 skips it"
    )
    arguments = parser.parse_args()
    return run_command(parser.prog, lambda: run(arguments))


def run(arguments: argparse.Namespace) -> None:
    transformers = require("transformers", "this benchmark")
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    loaded = transformers.AutoTokenizer.from_pretrained(arguments.model)
    base = as_tokenizer(loaded, "model")
    extended = kotok.extend(base, arguments.train, arguments.add)
    files = [list(read_corpus(path)) for path in arguments.test]
    korean = [lines for lines in files if sum(map(has_hangul, lines)) > len(lines) / 2]
    others = [line for lines in files if lines not in korean for line in lines]

    tokenizers = {"base": base, "kotok extend": extended}
    for name, spaces in (("add_tokens, with spaces", True), ("add_tokens, bare", False)):
        tokenizers[name] = with_added_tokens(loaded, arguments.train, arguments.add, spaces)
    every_line = [line for lines in korean for line in lines]
    write_lines(aligned(list(lengths(tokenizers, every_line, others, read_gold(arguments.gold)))))

    if count := arguments.loss_lines:
        texts = [[line for lines in korean for line in lines[:count]], others[: 4 * count]]
        model = transformers.AutoModelForCausalLM.from_pretrained(arguments.model, dtype="float32")
        write_lines(["", *aligned(list(losses(model.eval(), base, extended, texts)))])


def has_hangul(text: str) -> bool:
    return HANGUL_RUN.search(text) is not None


def with_added_tokens(loaded: Any, train: list[Path], add: int, spaces: bool) -> kotok.Tokenizer:
    """The usual way: train a Korean tokenizer, and add its Hangul pieces as whole strings."""
    korean = kotok.train(train, f"mecab+bpe-{3 * add}")
    pieces = map(korean.id_to_piece, range(korean.vocab_size))
    texts = (piece.replace("▁", " " * spaces) for piece in pieces)
    hangul = dict.fromkeys(text for text in texts if HANGUL_RUN.fullmatch(text))
    tokenizer = copy.deepcopy(loaded)
    tokenizer.add_tokens(list(islice(hangul, add)))
    return as_tokenizer(tokenizer, "model")


def lengths(
    tokenizers: dict[str, kotok.Tokenizer],
    korean: list[str],
    others: list[str],
    gold: list[GoldSentence],
) -> Iterator[list[str]]:
    yield [
        *("Tokenizer", "Ids", "Tokens an eojeol", "Of the base's", "Lone spaces"),
        *("Noun edges", "Boundary F1", "Other lines changed"),
    ]
    eojeols = sum(len(line.split()) for line in korean)
    others_before = tokenizers["base"].encode_batch(others)
    totals = {}
    for name, tokenizer in tokenizers.items():
        rows = tokenizer.encode_batch(korean)
        total = totals[name] = sum(map(len, rows))
        space = tokenizer.encode("0 ")[-1]
        scores = {s.measure: s.value for s in boundary_scores(tokenizer, name, gold)}
        changed = sum(map(list.__ne__, tokenizer.encode_batch(others), others_before))
        yield [
            *(name, f"{tokenizer.vocab_size:,}", f"{total / eojeols:.2f}"),
            f"{total / totals['base']:.3f}",
            f"{sum(row.count(space) for row in rows) / total:.1%}",
            *(f"{scores['noun_edges']:.3f}", f"{scores['boundary_f1']:.3f}"),
            f"{changed:,} of {len(others):,}",
        ]


def losses(
    model: Any, base: kotok.Tokenizer, extended: kotok.Tokenizer, texts: list[list[str]]
) -> Iterator[list[str]]:
    size = extended.vocab_size
    ways: dict[str, Callable[[Any], object]] = {
        "from old pieces": lambda m: kotok.resize_embeddings(m, base, extended),
        "transformers' default": lambda m: m.resize_token_embeddings(size),
        "random": lambda m: m.resize_token_embeddings(size, mean_resizing=False),
    }
    texts = [[line[:_LOSS_CHARS] for line in lines] for lines in texts]
    yield ["New rows", "Korean, bits a character", "Other, bits a character"]
    yield ["(characters)", *(f"{sum(map(len, lines)):,}" for lines in texts)]
    yield ["none: the base", *(bits_a_character(model, base, lines) for lines in texts)]
    for name, resize in ways.items():
        require("torch", "this benchmark").manual_seed(0)
        resize(resized := copy.deepcopy(model))
        yield [name, *(bits_a_character(resized, extended, lines) for lines in texts)]


def bits_a_character(model: Any, tokenizer: kotok.Tokenizer, lines: list[str]) -> str:
    """Each line is read on its own, after a line end."""
    torch = require("torch", "this benchmark")
    nats = 0.0
    for line in lines:
        ids = torch.tensor([tokenizer.encode("\n") + tokenizer.encode(line)])
        with torch.no_grad():
            nats += model(ids, labels=ids).loss.item() * (ids.shape[1] - 1)
    return f"{nats / math.log(2) / sum(map(len, lines)):.3f}" if lines else ""


if __name__ == "__main__":
    sys.exit(main())
