"""`kotok analyze`: writes a line of morphemes, nouns, search terms or sentences for each text."""

import argparse
import functools
from collections.abc import Callable
from pathlib import Path
from typing import Any

from kotok import analyzers
from kotok.analyzers import Analyzer
from kotok.analyzers.morpheme import Morpheme
from kotok.cli.console import as_fields, as_json, write_lines
from kotok.cli.corpus_options import add_reading_options
from kotok.cli.line_by_line import InputTexts, add_files_argument
from kotok.cli.options import add_flag, add_option
from kotok.corpus.batches import Batch, even_batches
from kotok.corpus.joining import JOINS
from kotok.errors import KotokError, warn
from kotok.training.inputs import dictionary_input, user_words_input

SUMMARY = "turn each line or row of text into morphemes, nouns, search terms or sentences"

# In JSON, the morphemes of a text are some 50 times as long as the text.
_CHARS_PER_WRITE = 20_000

_RESULTS = {
    "morphemes": "write each morpheme with its tag, which is the default",
    "nouns": "write the nouns",
    "terms": "write search terms for BM25",
    "sentences": "write the sentences, with tabs between them",
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_files_argument(parser)
    results = parser.add_mutually_exclusive_group()
    for name, help in _RESULTS.items():
        results.add_argument(
            f"--{name}", dest="result", action="store_const", const=name, help=help
        )
    parser.set_defaults(result="morphemes")
    add_flag(parser, "--jsonl", "write a JSON object for each text, with spans, lemmas and parts")
    help = f"one of {', '.join(analyzers.BY_NAME)}"
    add_option(parser, "-a --analyzer", "NAME", help, default="mecab")
    add_option(parser, "--dictionary", "DIR", "for mecab-stock: use this compiled MeCab dictionary")
    help = "a file of your own words, which are each one morpheme; may be repeated"
    add_option(parser, "--user-words", "FILE", help, action="append", type=Path)
    help = "make one text of each paragraph or each file (default: of each line or field)"
    add_option(parser, "--join", None, help, choices=JOINS)
    help = "let a sentence go on after a wrapped line; for a text file, give --join too"
    add_flag(parser, "--join-lines", help)
    add_reading_options(parser)


def run(arguments: argparse.Namespace) -> None:
    if arguments.join_lines and arguments.result != "sentences":
        raise KotokError("--join-lines changes only sentences; add --sentences, or leave it out")
    words, dictionary = arguments.user_words, arguments.dictionary
    others = [user_words_input(words), dictionary_input(dictionary)]
    texts = InputTexts(arguments, others, arguments.join)
    analyzer = analyzers.analyzer(arguments.analyzer, dictionary=dictionary, user_words=words)
    as_line: Callable[..., str] = _json_line if arguments.jsonl else _text_line
    line_of = functools.partial(as_line, analyzer, arguments.result, arguments.join_lines)
    line_of("")  # an analyzer that has no search terms refuses before any input is read

    has_line_break = False
    for batch in texts.batches("Analyzing"):
        for part in even_batches([Batch(1, batch)], _CHARS_PER_WRITE):
            write_lines(map(line_of, part.texts))
        has_line_break = has_line_break or any("\n" in text for text in batch)
    if arguments.join_lines and not arguments.join and not has_line_break:
        warn("each text was one line, so --join-lines joined nothing; add --join paragraph")
    texts.print_summary()


def _text_line(analyzer: Analyzer, result: str, join_lines: bool, text: str) -> str:
    if result == "sentences":
        sentences = analyzer.sentences(text, join_lines=join_lines)
        return "\t".join(" ".join(sentence.split()) for sentence in sentences)
    if result == "morphemes":
        return as_fields(analyzer.pos(text, join=True))
    return as_fields(analyzer.nouns(text) if result == "nouns" else analyzer.search_terms(text))


def _json_line(analyzer: Analyzer, result: str, join_lines: bool, text: str) -> str:
    found: list[Any]
    if result == "sentences":
        spans = analyzer.sentence_spans(text, join_lines=join_lines)
        found = [{"text": text[start:end], "start": start, "end": end} for start, end in spans]
    elif result == "morphemes":
        found = list(map(_as_record, analyzer.morphemes(text)))
    else:
        found = analyzer.nouns(text) if result == "nouns" else analyzer.search_terms(text)
    return as_json({"text": text, result: found})


def _as_record(morpheme: Morpheme) -> dict[str, Any]:
    return {**morpheme._asdict(), "parts": list(map(_as_record, morpheme.parts))}
