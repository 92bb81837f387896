"""`kotok decode`: turns the output of `kotok encode` back into text."""

import argparse
import re
import reprlib
from collections.abc import Iterator, Mapping
from pathlib import Path

from kotok._util.overwriting import Input, check_standard_output
from kotok._util.progress import progress_bar
from kotok.cli import options
from kotok.cli.console import ids_by_field, write_lines
from kotok.cli.inputs import tokenizer_input
from kotok.corpus.lines import read_lines
from kotok.corpus.paths import STANDARD_INPUT, source_name, total_bytes
from kotok.errors import KotokError
from kotok.loading import load

SUMMARY = "turn each line of pieces or ids back into text"

_ONLY_NUMBERS = re.compile(r"[-0-9\s,\[\]]*")
_ID = re.compile(r"-?[0-9]{1,18}")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    help = "the output of `kotok encode` (default: standard input)"
    parser.add_argument(
        "file", nargs="?", type=Path, default=STANDARD_INPUT, metavar="FILE", help=help
    )
    options.add_tokenizer_options(parser)
    kind = parser.add_mutually_exclusive_group()
    options.add_flag(kind, "--ids", "read the input as ids (default: detect ids or pieces)")
    options.add_flag(kind, "--pieces", "read the input as pieces")
    options.add_flag(parser, "--keep-special", "keep special tokens such as [EOS] in the text")
    options.add_encoding_option(parser)
    options.add_quiet_flag(parser)


def run(arguments: argparse.Namespace) -> None:
    tokenizer = load(arguments.tokenizer, pattern=arguments.pattern)
    to_decode = Input("the input", [arguments.file])
    check_standard_output([to_decode, tokenizer_input(arguments.tokenizer)])
    id_by_field = ids_by_field(tokenizer)
    # If a line of pieces always starts with ▁, then a line of only numbers must be ids.
    # Otherwise the first line that is not blank decides for all lines.
    starts_with_mark = tokenizer.tokenize("1")[:1] in (["▁"], ["▁1"])
    has_ids: bool | None = arguments.ids if arguments.ids or arguments.pieces else None
    line_number = 0
    for lines in _read_input(arguments):
        texts = []
        try:
            for line in lines:
                line_number += 1
                if has_ids is None and not starts_with_mark and line.strip():
                    has_ids = _detect_ids(line, id_by_field)
                if has_ids or (has_ids is None and _ONLY_NUMBERS.fullmatch(line)):
                    ids = _parse_ids(line)
                else:
                    ids = _parse_pieces(line, id_by_field)
                texts.append(tokenizer.decode(ids, keep_special=arguments.keep_special))
        except KotokError as error:
            where = f"{source_name(arguments.file)}, line {line_number}"
            raise KotokError(f"{where}: {error}") from None
        finally:
            write_lines(texts)


def _read_input(arguments: argparse.Namespace) -> Iterator[list[str]]:
    files = [arguments.file]
    enabled = options.shows_progress(arguments, files)
    with progress_bar("Decoding", total_bytes(files), "B", enabled) as advance:
        yield from read_lines(arguments.file, arguments.encoding, advance)


def _detect_ids(line: str, id_by_field: Mapping[str, int]) -> bool:
    could_be_ids = bool(_ONLY_NUMBERS.fullmatch(line) and _ID.search(line))
    if could_be_ids and all(field in id_by_field for field in line.split()):
        raise KotokError("these numbers could be ids or pieces; say which with --ids or --pieces")
    return could_be_ids


def _parse_ids(line: str) -> list[int]:
    fields = line.strip().removeprefix("[").removesuffix("]").replace(",", " ").split()
    for field in fields:
        if not _ID.fullmatch(field):
            raise KotokError(
                f"{reprlib.repr(field)} is not an id; give the output of `kotok encode --ids`"
            )
    return [int(field) for field in fields]


def _parse_pieces(line: str, id_by_field: Mapping[str, int]) -> list[int]:
    try:
        return [id_by_field[field] for field in line.split()]
    except KeyError as error:
        raise KotokError(
            f"{reprlib.repr(error.args[0])} is not a piece of this tokenizer; "
            "give the output of `kotok encode` with the same -t"
        ) from None
