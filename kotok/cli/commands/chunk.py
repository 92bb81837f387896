"""`kotok chunk`: splits documents into text chunks, and writes a line of JSON for each."""

import argparse

from kotok._util.arguments import check_whole_number
from kotok._util.overwriting import check_standard_output
from kotok.cli import options
from kotok.cli.console import as_json, note, write_lines
from kotok.cli.corpus_options import add_reading_options
from kotok.cli.inputs import tokenizer_input
from kotok.cli.line_by_line import add_files_argument
from kotok.cli.options import add_option
from kotok.corpus import Corpus, Reader
from kotok.corpus.paths import STANDARD_INPUT
from kotok.corpus.reader import READING_OPTIONS
from kotok.corpus.whole_texts import LINE_OR_JOINS, SourcedText, read_whole_texts
from kotok.errors import KotokError
from kotok.loading import load
from kotok.tokenizer import MAX_BUDGET, Tokenizer

SUMMARY = "split documents into chunks that fit a token budget, for RAG; writes JSON Lines"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_files_argument(parser)
    options.add_tokenizer_options(parser)
    help = "the most tokens in a chunk; subtract the special tokens that your model adds"
    add_option(parser, "--max-tokens", "N", help, type=int, required=True)
    help = "start each chunk with up to N tokens of the chunk before"
    add_option(parser, "--overlap", "N", help, type=int, default=0)
    help = (
        "make one document of each line, paragraph or file "
        "(default: of each text file, and of each row of a table or of JSON)"
    )
    add_option(parser, "--join", None, help, choices=LINE_OR_JOINS)
    add_reading_options(parser)


def run(arguments: argparse.Namespace) -> None:
    max_tokens = check_whole_number("--max-tokens", arguments.max_tokens, 1, MAX_BUDGET)
    overlap = check_whole_number("--overlap", arguments.overlap, 0, max_tokens - 1)
    tokenizer = load(arguments.tokenizer, pattern=arguments.pattern)
    files = arguments.files or [STANDARD_INPUT]
    reader = Reader(Corpus(files, **options.values_of(arguments, *READING_OPTIONS)))
    check_standard_output([reader.input, tokenizer_input(arguments.tokenizer)])
    label = "Chunking" if options.shows_progress(arguments, files) else None

    documents = chunks = 0
    for document in read_whole_texts(reader, arguments.join, label):
        if lines := _json_lines(document, tokenizer, max_tokens, overlap):
            write_lines(lines)
            documents += 1
            chunks += len(lines)
    note(str(reader.tally), arguments.quiet)
    note(f"Documents: {documents:,}; chunks: {chunks:,}", arguments.quiet)


def _json_lines(
    document: SourcedText, tokenizer: Tokenizer, max_tokens: int, overlap: int
) -> list[str]:
    try:
        chunks = tokenizer.chunk(document.text, max_tokens, overlap)
    except KotokError as error:
        raise KotokError(f"{document.source}, document {document.number}: {error}") from None
    origin = {"source": document.source, "document": document.number}
    return [
        as_json({**origin, "chunk": number, "start": start, "end": end, "text": text})
        for number, (text, start, end) in enumerate(chunks)
    ]
