"""Adds a domain's pieces to tokenizers, with kotok and without, and prints the tokens saved."""

import argparse
import io
import sys
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any

import sentencepiece

import kotok
from kotok._util.atomic_write import temporary_folder
from kotok._util.extras import require
from kotok.cli.console import OneLineParser, run_command, write_lines
from kotok.cli.options import add_option
from kotok.compare.inputs.gold import GoldSentence, read_gold
from kotok.compare.measures.boundaries import boundary_scores
from kotok.corpus import read_corpus
from kotok.own_tokenizer import OwnTokenizer, parts_of
from kotok.pre_tokenizers.compounds import JOINS_COMPOUNDS
from kotok.text.display import aligned
from kotok.training.llm.tokenizer_argument import as_tokenizer

_BASES = ["mecab+bpe-32k", "mecab-nouns+bpe-32k"]
# Most of the pieces that sentencepiece learns are in the base already.
_PIECES_PER_NEW_ID = 5

_Way = tuple[str, kotok.Tokenizer, kotok.Tokenizer]
"""The name of a way to extend, the tokenizer that it starts from, and its result."""


def main() -> int:
    parser = OneLineParser(description=__doc__)
    paths: dict[str, Any] = {"nargs": "+", "type": Path, "required": True}
    add_option(parser, "--train", "FILE", "a file to learn from for each domain", **paths)
    add_option(parser, "--test", "FILE", "a test file for each domain, in the same order", **paths)
    add_option(parser, "--news", "FILE", "general text", type=Path, required=True)
    add_option(parser, "--gold", "FILE", "a file of gold morphemes", type=Path, required=True)
    add_option(parser, "--bases", "NAME", "the tokenizers to extend", nargs="+", default=_BASES)
    add_option(parser, "--add", "N", "how many ids to add", type=int, default=4000)
    arguments = parser.parse_args()
    return run_command(parser.prog, lambda: run(arguments))


def run(arguments: argparse.Namespace) -> None:
    if len(arguments.train) != len(arguments.test):
        raise kotok.KotokError("give one --test file for each --train file")
    news, gold = list(read_corpus(arguments.news)), read_gold(arguments.gold)
    rows = [["Domain", "Base", "Way", "New ids", "Tokens saved", "On news", "Noun edges"]]
    for train, test in zip(arguments.train, arguments.test, strict=True):
        texts = list(read_corpus(test))
        pieces = sentencepiece_pieces(train, _PIECES_PER_NEW_ID * arguments.add)
        for base in arguments.bases:
            for name, start, extended in ways(kotok.load(base), train, pieces, arguments.add):
                figures = [
                    f"{extended.vocab_size - start.vocab_size:,}",
                    saving(start, extended, texts),
                    saving(start, extended, news),
                    noun_edges(extended, gold),
                ]
                rows.append([train.name.partition(".")[0], Path(base).name, name, *figures])
    write_lines(aligned(rows, 3))


def ways(base: kotok.Tokenizer, train: Path, pieces: list[str], add: int) -> Iterator[_Way]:
    """The other libraries cannot run MeCab, so they start from the standalone form."""
    standalone = base.standalone()
    extended = kotok.extend(base, train, add, progress=False)
    yield "kotok extend", base, extended
    if isinstance(base, OwnTokenizer) and type(parts_of(base).pre_tokenizer) in JOINS_COMPOUNDS:
        extended = kotok.extend(base, train, add, compounds=True, progress=False)
        yield "kotok extend --compounds", base, extended
    yield "its standalone form", standalone, extended.standalone()
    yield "sentencepiece's pieces appended", standalone, with_appended(standalone, pieces, add)
    yield "add_tokens", standalone, with_added_tokens(standalone, pieces, add)


def sentencepiece_pieces(train: Path, size: int) -> list[str]:
    """Return the pieces of a plain BPE of the domain, in the order of their merges."""
    model = io.BytesIO()
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=read_corpus(train),
        model_writer=model,
        model_type="bpe",
        vocab_size=size,
        hard_vocab_limit=False,
        normalization_rule_name="identity",
        bos_id=-1,
        eos_id=-1,
        minloglevel=2,
    )
    processor = sentencepiece.SentencePieceProcessor(model_proto=model.getvalue())
    return [processor.id_to_piece(piece_id) for piece_id in range(1, processor.get_piece_size())]


def with_appended(base: kotok.Tokenizer, pieces: list[str], add: int) -> kotok.Tokenizer:
    """Append each piece that the base lacks to its .model file, with the score 0."""
    schema = require("sentencepiece.sentencepiece_model_pb2", "this benchmark")
    with temporary_folder() as folder:
        path = folder / "base.model"
        base.export(path, format="sentencepiece")
        model = schema.ModelProto.FromString(path.read_bytes())
        for piece in islice((piece for piece in pieces if piece not in base), add):
            model.pieces.add(piece=piece, score=0)
        path.write_bytes(model.SerializeToString())
        return kotok.load(path)


def with_added_tokens(base: kotok.Tokenizer, pieces: list[str], add: int) -> kotok.Tokenizer:
    """Give the same pieces to `add_tokens`, each with its space."""
    tokenizers = require("tokenizers", "this benchmark")
    with temporary_folder() as folder:
        base.export(folder / "base")
        loaded = tokenizers.Tokenizer.from_file(str(folder / "base" / "tokenizer.json"))
    new_pieces = islice((piece for piece in pieces if piece not in base), add)
    loaded.add_tokens([piece.replace("▁", " ") for piece in new_pieces])
    return as_tokenizer(loaded, "base")


def saving(base: kotok.Tokenizer, extended: kotok.Tokenizer, texts: list[str]) -> str:
    before, after = (sum(map(len, one.encode_batch(texts))) for one in (base, extended))
    return f"{1 - after / before:.1%}"


def noun_edges(tokenizer: kotok.Tokenizer, gold: list[GoldSentence]) -> str:
    scores = {score.measure: score.value for score in boundary_scores(tokenizer, "", gold)}
    return f"{scores['noun_edges']:.3f}"


if __name__ == "__main__":
    sys.exit(main())
