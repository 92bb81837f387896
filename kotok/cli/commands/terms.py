"""`kotok terms`: proposes user words from a corpus."""

import argparse
from itertools import chain

from kotok._util.arguments import check_whole_number
from kotok._util.overwriting import check_standard_output
from kotok.analyzers.mecab import MecabAnalyzer
from kotok.cli.console import note, write_lines
from kotok.cli.corpus_options import add_corpus_arguments, corpus_from
from kotok.cli.inputs import tokenizer_input
from kotok.cli.options import add_option, add_pattern_option
from kotok.corpus import Reader
from kotok.errors import KotokError
from kotok.loading import load
from kotok.text.display import visible

SUMMARY = "propose user words: frequent nouns that MeCab-ko's dictionary lacks or splits up"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_corpus_arguments(parser, weighted=False)
    help = "count the tokens that each word would save with this tokenizer"
    add_option(parser, "-t --tokenizer", "NAME_OR_FILE", help, default="mecab+bpe-32k")
    add_pattern_option(parser)
    add_option(parser, "--top", "N", "propose at most this many words", type=int, default=1000)
    help = "propose only words that occur at least N times"
    add_option(parser, "--min-count", "N", help, type=int, default=5)


def run(arguments: argparse.Namespace) -> None:
    from kotok.training.terms.proposal import propose_terms

    check_whole_number("--top", arguments.top, 1, 10**9)
    check_whole_number("--min-count", arguments.min_count, 1, 10**9)
    tokenizer = load(arguments.tokenizer, pattern=arguments.pattern)
    known = set(tokenizer.user_words)
    reader = Reader(corpus_from(arguments))
    check_standard_output([reader.input, tokenizer_input(arguments.tokenizer)])
    batches = reader.batches(None if arguments.quiet else "Reading")
    texts = chain.from_iterable(batch.texts for batch in batches)
    limit = arguments.top + len(known)
    terms = propose_terms(texts, tokenizer, MecabAnalyzer(), arguments.min_count, limit)
    terms = [term for term in terms if term.word not in known][: arguments.top]
    if not reader.tally.texts:
        raise KotokError("the corpus is empty or only white space; give a corpus with text")
    if terms:
        write_lines(["# word\ttag\t# tokens saved\ttimes seen\tmorphemes now\texample"])
    write_lines(
        f"{word}\tNNG\t# {saved}\t{times}\t{'+'.join(morphemes)}\t{_as_cell(visible(example))}"
        for word, saved, times, morphemes, example in terms
    )
    if not arguments.quiet:
        note(str(reader.tally))
        saved = sum(term.tokens_saved for term in terms)
        note(f"Found {len(terms):,} terms, which would save about {saved:,} tokens here")


def _as_cell(example: str) -> str:
    """Put … before a leading quote or sign, which a spreadsheet would not show as plain text."""
    return example if example[0].isalnum() or example[0] == "…" else f"…{example}"
