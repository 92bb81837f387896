"""`kotok terms`: proposes user words from a corpus."""

import argparse

from kotok._util.overwriting import check_standard_output
from kotok._util.wording import format_count
from kotok.cli.console import note, write_lines
from kotok.cli.corpus_options import add_corpus_arguments, corpus_from
from kotok.cli.inputs import corpus_input, tokenizer_input
from kotok.cli.options import add_option, add_pattern_option, values_of
from kotok.loading import load
from kotok.text.display import visible
from kotok.training.terms.proposal import (
    DEFAULT_MIN_COUNT,
    DEFAULT_TOKENIZER,
    DEFAULT_TOP,
    propose_terms,
)

SUMMARY = "propose user words: frequent nouns that MeCab-ko's dictionary lacks or splits up"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_corpus_arguments(parser, weighted=False)
    help = "count the tokens that each word would save with this tokenizer"
    add_option(parser, "-t --tokenizer", "NAME_OR_FILE", help, default=DEFAULT_TOKENIZER)
    add_pattern_option(parser)
    add_option(
        parser, "--top", "N", "propose at most this many words", type=int, default=DEFAULT_TOP
    )
    help = "propose only words that occur at least N times"
    add_option(parser, "--min-count", "N", help, type=int, default=DEFAULT_MIN_COUNT)


def run(arguments: argparse.Namespace) -> None:
    tokenizer = load(arguments.tokenizer, pattern=arguments.pattern)
    corpus = corpus_from(arguments)
    check_standard_output([corpus_input(arguments.corpus), tokenizer_input(arguments.tokenizer)])
    options = values_of(arguments, "top", "min_count")
    terms = propose_terms(corpus, tokenizer=tokenizer, progress=not arguments.quiet, **options)
    if terms:
        write_lines(["# word\ttag\t# tokens saved\ttimes seen\tmorphemes now\texample"])
    write_lines(
        f"{word}\tNNG\t# {saved}\t{times}\t{'+'.join(morphemes)}\t{_as_cell(visible(example))}"
        for word, saved, times, morphemes, example in terms
    )
    if not arguments.quiet:
        note(corpus.report)
        saved = format_count(sum(term.tokens_saved for term in terms), "token")
        note(f"Found {format_count(len(terms), 'term')}, which would save about {saved} here")


def _as_cell(example: str) -> str:
    """Put … before a leading quote or sign, which a spreadsheet would not show as plain text."""
    return example if example[0].isalnum() or example[0] == "…" else f"…{example}"
