import argparse
from itertools import chain

from kotok._util.arguments import check_whole_number
from kotok.analyzers.mecab import MecabAnalyzer
from kotok.cli.console import note, write_lines
from kotok.cli.corpus_options import add_corpus_arguments, corpus_from
from kotok.cli.options import add_reading_options
from kotok.corpus import Reader
from kotok.errors import KotokError
from kotok.loading import load
from kotok.text.display import visible

SUMMARY = "propose user words: frequent nouns that the dictionary lacks or shatters"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_corpus_arguments(parser, weighted=False)
    add_reading_options(parser)
    parser.add_argument(
        "-t",
        "--tokenizer",
        default="mecab+bpe-32k",
        metavar="NAME_OR_FILE",
        help="whose tokens are to be saved (default: mecab+bpe-32k)",
    )
    parser.add_argument("--top", type=int, default=1000, metavar="N", help="default: 1000")
    parser.add_argument("--min-count", type=int, default=5, metavar="N", help="default: 5")


def run(arguments: argparse.Namespace) -> None:
    from kotok.training.terms.proposal import propose_terms

    check_whole_number("--top", arguments.top, 1, 10**9)
    check_whole_number("--min-count", arguments.min_count, 1, 10**9)
    tokenizer = load(arguments.tokenizer)
    known = set(tokenizer.user_words)
    reader = Reader(corpus_from(arguments))
    batches = reader.batches(None if arguments.quiet else "Reading")
    texts = chain.from_iterable(batch.texts for batch in batches)
    limit = arguments.top + len(known)
    terms = propose_terms(texts, tokenizer, MecabAnalyzer(), arguments.min_count, limit)
    terms = [term for term in terms if term.word not in known][: arguments.top]
    if not reader.tally.texts:
        raise KotokError("the corpus is empty or only white space; give text")
    write_lines(["# word\ttag\t# tokens saved\ttimes seen\tmorphemes now\texample"] * bool(terms))
    write_lines(
        f"{word}\tNNG\t# {saved}\t{times}\t{'+'.join(morphemes)}\t{_as_text(visible(example))}"
        for word, saved, times, morphemes, example in terms
    )
    if not arguments.quiet:
        note(str(reader.tally))
        saved = sum(term.tokens_saved for term in terms)
        note(f"Found {len(terms):,} terms, which would save about {saved:,} tokens here")


def _as_text(example: str) -> str:
    """In a spreadsheet, a cell that starts with a quote or a sign is not plain text."""
    return example if example[0].isalnum() or example[0] == "…" else f"…{example}"
