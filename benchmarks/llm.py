"""Measures the `morphbpe` tokenizers beside those of well-known LLMs, for docs/llm.md."""

import argparse
import functools
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from llm_parts.others import llm_tokenizers

import kotok
from kotok.cli.console import OneLineParser, note, run_command, write_lines
from kotok.cli.options import add_option
from kotok.compare.inputs.gold import read_gold
from kotok.compare.inputs.texts import Domain
from kotok.compare.measures.boundaries import boundary_scores
from kotok.compare.measures.ngram import ngram_scores
from kotok.corpus import read_corpus
from kotok.corpus.paths import corpus_files
from kotok.text.display import aligned
from kotok.tokenizer import codec_of

_SHIPPED = ("gpt+morphbpe-64k", "gpt+morphbpe-128k", "gpt-phrases+morphbpe-128k")
_TRAIN_ONCE = Path(__file__).with_name("llm_parts") / "train_once.py"
_NGRAM_LINE_STEP = 3
_RARE_USES = (1, 10, 100)

Rows = Iterator[list[str]]


class Setup:
    """The folders and the tokenizers that the sections share."""

    def __init__(self, arguments: argparse.Namespace) -> None:
        self.corpora: Path = arguments.corpora
        self.reference: Path = arguments.reference
        self.names: list[str] = arguments.tokenizers
        self.training_folders = [self.corpora / "train", self.corpora / "documents" / "train"]

    @functools.cached_property
    def tokenizers(self) -> dict[str, kotok.Tokenizer]:
        return {Path(name).name.removesuffix(".json"): kotok.load(name) for name in self.names}

    def texts_by_file(self, folder: str) -> dict[str, list[str]]:
        files = corpus_files([self.corpora / folder])
        return {file.name.partition(".")[0]: list(read_corpus(file)) for file in files}

    def korean(self, folder: str) -> list[str]:
        domains = self.texts_by_file(folder)
        return [text for name in domains if name != "english" for text in domains[name]]

    def ntrex(self, language: str) -> list[str]:
        (file,) = (self.corpora / "parallel").glob("ntrex.*")
        return list(kotok.Corpus(file, column=language))


def lengths(setup: Setup) -> Rows:
    """Tokens ÷ o200k's, and the share of noun edges that are token boundaries"""
    others = dict(llm_tokenizers(setup.reference))
    tokenizers = setup.tokenizers | others
    texts = {"Korean": setup.korean("test"), **setup.texts_by_file("test")}
    texts |= {f"NTREX {language}": setup.ntrex(language) for language in ("ko", "en")}
    documents = setup.texts_by_file("documents/test")
    texts |= {f"documents: {name}": documents[name] for name in documents}

    yield ["", *tokenizers]
    yield ["Ids", *(f"{tokenizer.vocab_size:,}" for tokenizer in tokenizers.values())]
    for name, batch in texts.items():
        tokens = {key: sum(map(len, tokenizers[key].encode_batch(batch))) for key in tokenizers}
        yield [name, *(f"{count / tokens['o200k']:.3f}" for count in tokens.values())]
    for file in corpus_files([setup.corpora / "gold"]):
        gold = read_gold(file)
        scores = [score for one in tokenizers.values() for score in boundary_scores(one, "", gold)]
        edges = [f"{score.value:.4f}" for score in scores if score.measure == "noun_edges"]
        yield [f"Noun edges: {file.name.partition('.')[0]}", *edges]


def rare_pieces(setup: Setup) -> Rows:
    """Pieces that the training text uses fewer than so many times"""
    yield ["", "Tokens", *map(str, _RARE_USES)]
    for name, tokenizer in setup.tokenizers.items():
        uses = np.zeros(tokenizer.vocab_size, np.int64)
        for file in corpus_files(setup.training_folders):
            ids, _ = codec_of(tokenizer).encode_flat(read_corpus(file), 1, None, None)
            uses += np.bincount(np.frombuffer(ids, np.uint32), minlength=len(uses))
        learned = uses[len(tokenizer.special_tokens) + 256 :]
        yield [name, f"{uses.sum():,}", *(f"{(learned < limit).sum():,}" for limit in _RARE_USES)]


def ngram(setup: Setup) -> Rows:
    """Bits a character of a Kneser-Ney 5-gram, from a third of the Korean training text"""
    train = setup.korean("train")[::_NGRAM_LINE_STEP]
    domains = [Domain.of("Korean", setup.korean("test"))]
    for name, tokenizer in setup.tokenizers.items():
        yield [name, f"{ngram_scores(tokenizer, train, domains, 1)[0].value:.3f}"]


def training(setup: Setup) -> Rows:
    """`kotok.train` beside the BpeTrainer of tokenizers, with the same pattern and size"""
    yield ["", "Seconds", "After reading", "Peak MB"]
    for strategy in setup.tokenizers:
        for library in ("kotok", "tokenizers"):
            note(f"Training {strategy} with {library}")
            arguments = [_TRAIN_ONCE, library, strategy, *setup.training_folders]
            result = subprocess.run([sys.executable, *map(str, arguments)], stdout=subprocess.PIPE)
            figures = ["failed", "", ""] if result.returncode else result.stdout.decode().split()
            yield [f"{strategy}, {library}", *figures]


_SECTIONS = {section.__name__: section for section in (lengths, rare_pieces, ngram, training)}


def main() -> int:
    parser = OneLineParser(description=__doc__)
    help = "a folder with train, test, documents/train, documents/test, gold and parallel in it"
    parser.add_argument("corpora", type=Path, help=help)
    parser.add_argument("reference", type=Path, help="a folder with o200k_base.tiktoken in it")
    help = "the tokenizers to measure"
    add_option(parser, "-t --tokenizers", "NAME_OR_FILE", help, nargs="+", default=_SHIPPED)
    parser.add_argument("--only", nargs="+", choices=_SECTIONS, default=_SECTIONS, help="sections")
    arguments = parser.parse_args()
    return run_command(parser.prog, lambda: run(arguments))


def run(arguments: argparse.Namespace) -> None:
    setup = Setup(arguments)
    for name in arguments.only:
        section = _SECTIONS[name]
        write_lines([str(section.__doc__), *aligned(list(section(setup))), ""])


if __name__ == "__main__":
    sys.exit(main())
