"""The recipe for the tokenizers in resources/. resources/README.md describes the corpus."""

import sys
from pathlib import Path

import llm_recipe

import kotok
from kotok.cli.console import OneLineParser, note, run_command
from kotok.corpus.paths import corpus_files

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
            tokenizer = llm_recipe.train(name, llm_recipe.read_sources(corpus, documents))
        else:
            tokenizer = kotok.train(_weighted(corpus) if "mecab-nouns" in name else corpus, name)
        if path.exists() and _pieces(kotok.load(path)) != _pieces(tokenizer):
            raise kotok.KotokError(
                f"{name} came out with other ids, and a shipped name keeps its ids; "
                "check the corpus, or give --out another folder"
            )
        tokenizer.save(path)
        note(f"Saved {path}")


def _weighted(corpus: Path) -> list[kotok.Corpus]:
    return [
        kotok.Corpus(file, weight=PHRASE_WEIGHTS.get(file.name.partition(".")[0], 1))
        for file in corpus_files([corpus])
    ]


def _pieces(tokenizer: kotok.Tokenizer) -> list[str]:
    return [tokenizer.id_to_piece(token_id) for token_id in range(tokenizer.vocab_size)]


if __name__ == "__main__":
    sys.exit(main())
