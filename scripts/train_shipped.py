"""The recipe for the tokenizers in resources/. resources/README.md describes the corpus."""

import sys
from pathlib import Path
from unittest import mock

import llm_recipe

import kotok
from kotok.cli.console import OneLineParser, note, run_command
from kotok.corpus.paths import corpus_files
from kotok.pre_tokenizers import Mecab, MecabNouns
from kotok.strategies.parsing import parse_strategy

SHIPPED = (
    "mecab+bpe-8k",
    "mecab+bpe-16k",
    "mecab+bpe-32k",
    "mecab+bpe-64k",
    "mecab-nouns+bpe-32k",
    "mecab-nouns+bpe-64k",
    "mecab+unigram-32k",
    "mecab+wordpiece-32k",
    "mecab+bbpe-32k",
    "jamo+mecab+bpe-16k",
    "eojeol+bpe-32k",
    "eojeol+unigram-32k",
    "mecab-32k",
    "syllable-2k",
    "jamo-500",
    "kiwi+bpe-32k",
    *llm_recipe.NAMES,
)

# Pieces that span eojeols follow a domain's stock phrases. So that legal text and Wikipedia do not
# take the vocabulary, the small everyday domains count as about 12 MB each.
PHRASE_WEIGHTS = {"chat": 3, "comments": 4, "essays": 3, "literature": 3, "news": 4}
# The shipped files were trained before version 2 of the rules, and from all phrases. This cap is so
# high that training takes no sample. It uses about 6 GB.
MECAB_RULES = 1
MEMORY_FOR_ALL_PHRASES = "16GB"


def main() -> int:
    parser = OneLineParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="the folder of training text")
    parser.add_argument(
        "--documents",
        type=Path,
        metavar="DIR",
        help="the whole documents for morphbpe (default: documents/train beside the corpus)",
    )
    parser.add_argument(
        "--only", nargs="+", choices=SHIPPED, default=SHIPPED, metavar="NAME", help="default: all"
    )
    parser.add_argument(
        "--out",
        type=Path,
        default=Path(__file__).resolve().parents[1] / "resources",
        metavar="DIR",
        help="default: resources/",
    )
    arguments = parser.parse_args()
    documents = arguments.documents or arguments.corpus.resolve().parent / "documents" / "train"
    return run_command(
        parser.prog, lambda: train_all(arguments.corpus, documents, arguments.only, arguments.out)
    )


def train_all(corpus: Path, documents: Path, names: list[str], folder: Path) -> None:
    for name in names:
        path = folder / f"{name}.json"
        if name in llm_recipe.NAMES:
            tokenizer = _train_for_llms(name, corpus, documents)
        else:
            tokenizer = _train(name, corpus)
        if path.exists() and _pieces(kotok.load(path)) != _pieces(tokenizer):
            raise kotok.KotokError(
                f"{name} came out with other ids, and a shipped name keeps its ids; "
                "check the corpus, or give --out another folder"
            )
        tokenizer.save(path)
        note(f"Saved {path}")


def _train(name: str, corpus: Path) -> kotok.Tokenizer:
    normalizers, pre_tokenizer, learner = parse_strategy(name)
    if isinstance(pre_tokenizer, Mecab):
        pre_tokenizer = type(pre_tokenizer)(rules=MECAB_RULES)
    pipeline = kotok.Pipeline(normalizers, pre_tokenizer, learner)
    if isinstance(pre_tokenizer, MecabNouns):
        return pipeline.train(_weighted(corpus), memory=MEMORY_FOR_ALL_PHRASES)
    return pipeline.train(corpus)


def _train_for_llms(name: str, corpus: Path, documents: Path) -> kotok.Tokenizer:
    # Marks play no part in encoding, so no option chooses the rules that place them.
    with mock.patch("kotok.core.engines.native.LATEST_RULES", MECAB_RULES):
        return llm_recipe.train(name, llm_recipe.read_sources(corpus, documents))


def _weighted(corpus: Path) -> list[kotok.Corpus]:
    return [
        kotok.Corpus(file, weight=PHRASE_WEIGHTS.get(file.name.partition(".")[0], 1))
        for file in corpus_files([corpus])
    ]


def _pieces(tokenizer: kotok.Tokenizer) -> list[str]:
    return [tokenizer.id_to_piece(token_id) for token_id in range(tokenizer.vocab_size)]


if __name__ == "__main__":
    sys.exit(main())
