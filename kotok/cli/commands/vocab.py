"""`kotok vocab`: lists the pieces of a tokenizer in a table, for a review."""

import argparse
import os
from collections import Counter
from pathlib import Path

from kotok._util.atomic_write import check_writable, write_atomically
from kotok._util.overwriting import check_outputs, check_standard_output
from kotok.cli.console import note, write_bytes
from kotok.cli.corpus_options import add_corpus_arguments, corpus_from
from kotok.cli.inputs import check_output_was_named, corpus_input, tokenizer_input
from kotok.cli.options import add_flag, add_option, add_tokenizer_options
from kotok.corpus import Reader
from kotok.errors import KotokError
from kotok.foreign.tiktoken_ranks import needs_pattern
from kotok.loading import load, load_or_download
from kotok.tokenizer import Tokenizer
from kotok.training.piece_lists import was_reviewed
from kotok.training.review.flags import flags_of
from kotok.training.review.pieces import Piece, list_pieces
from kotok.training.review.table import as_csv, as_workbook, make_table
from kotok.training.review.uses import Uses

SUMMARY = "list the pieces in a table for Excel, and flag those that a reviewer should see"

_WRITERS = {".csv": as_csv, ".xlsx": as_workbook}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_tokenizer_options(parser)
    add_option(parser, "--base", "NAME_OR_FILE", "list only the pieces that this tokenizer lacks")
    add_flag(parser, "--flagged", "list only the pieces that have a flag")
    help = "the .csv or .xlsx file to write (default: CSV on standard output)"
    add_option(parser, "-o --output", "FILE", help, type=Path)
    add_corpus_arguments(parser, weighted=False, required=False)


def run(arguments: argparse.Namespace) -> None:
    _check_output(arguments)
    tokenizer = _load(arguments.tokenizer, arguments)
    base = None if arguments.base is None else _load(arguments.base, arguments)
    pieces = list_pieces(tokenizer, base)
    uses = _count_uses(tokenizer, pieces, arguments) if arguments.corpus else None
    with_flags = [(piece, flags_of(piece, uses)) for piece in pieces]
    flagged = [(piece, flags) for piece, flags in with_flags if flags]
    table = make_table(flagged if arguments.flagged else with_flags, uses)
    if output := arguments.output:
        write_atomically(output, _WRITERS[output.suffix.lower()](table))
    else:
        write_bytes(as_csv(table))

    counts = Counter(flag for _, flags in flagged for flag in flags)
    details = "".join(f"; {flag}: {count:,}" for flag, count in sorted(counts.items()))
    new = "new " if base else ""
    note(f"Flagged {len(flagged):,} of {len(pieces):,} {new}pieces{details}", arguments.quiet)


def _check_output(arguments: argparse.Namespace) -> None:
    inputs = [corpus_input(arguments.corpus), tokenizer_input(arguments.tokenizer)]
    if arguments.base is not None:
        inputs.append(tokenizer_input(arguments.base, "the base"))
    if (output := arguments.output) is None:
        check_standard_output(inputs)
        return
    check_outputs([output], inputs)
    if output.suffix.lower() not in _WRITERS:
        raise KotokError(f"cannot write a table to {output}; end its name with .csv or .xlsx")
    check_writable(output)
    is_reviewed = was_reviewed(output) if os.path.isfile(output) else None
    if is_reviewed is None:
        check_output_was_named(output, arguments.corpus)
    elif is_reviewed:
        raise KotokError(f"{output} holds a review, which would be lost; give -o another file")


def _load(source: str, arguments: argparse.Namespace) -> Tokenizer:
    """With a base, the pattern is for whichever of the two needs it."""
    if arguments.pattern is not None and (arguments.base is None or needs_pattern(source)):
        return load(source, pattern=arguments.pattern)
    return load_or_download(source)


def _count_uses(tokenizer: Tokenizer, pieces: list[Piece], arguments: argparse.Namespace) -> Uses:
    reader, uses = Reader(corpus_from(arguments)), Uses(tokenizer, (piece.id for piece in pieces))
    for batch in reader.batches(None if arguments.quiet else "Reading"):
        uses.add(batch.texts)
    if not reader.tally.texts:
        raise KotokError("the corpus is empty or only white space; give a corpus with text")
    note(str(reader.tally), arguments.quiet)
    return uses
