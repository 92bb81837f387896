import argparse
import re
import reprlib
from collections.abc import Iterator, Mapping
from pathlib import Path

from kotok._util.progress import progress_bar
from kotok.cli.console import write_lines
from kotok.cli.fields import piece_fields
from kotok.cli.options import add_reading_options, add_tokenizer_arguments, shows_progress
from kotok.corpus.lines import read_lines
from kotok.corpus.paths import STANDARD_INPUT, source_name, total_bytes
from kotok.errors import KotokError
from kotok.loading import load

SUMMARY = "turn each line of pieces or ids back into text"

_ONLY_NUMBERS = re.compile(r"[-0-9\s,\[\]]*")
_ID = re.compile(r"-?[0-9]{1,18}")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "file",
        nargs="?",
        type=Path,
        default=STANDARD_INPUT,
        metavar="FILE",
        help="default: standard input",
    )
    add_tokenizer_arguments(parser)
    add_reading_options(parser)
    kind = parser.add_mutually_exclusive_group()
    kind.add_argument(
        "--ids", action="store_true", help="accept only ids (default: ids or pieces, as found)"
    )
    kind.add_argument("--pieces", action="store_true", help="accept only pieces")
    parser.add_argument("--keep-special", action="store_true", help="spell out special tokens")


def run(arguments: argparse.Namespace) -> None:
    tokenizer = load(arguments.tokenizer, pattern=arguments.pattern)
    id_by_field = {field: token_id for token_id, field in enumerate(piece_fields(tokenizer))}
    # If the pieces of a text always start with a mark, a line of only numbers is ids.
    marked = tokenizer.tokenize("1")[:1] in (["▁"], ["▁1"])
    has_ids: bool | None = None if not (arguments.ids or arguments.pieces) else arguments.ids
    line_number = 0
    for lines in _input(arguments):
        texts = []
        try:
            for line in lines:
                line_number += 1
                if has_ids is None and not marked and line.strip():
                    has_ids = _tell_ids_from_pieces(line, id_by_field)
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


def _input(arguments: argparse.Namespace) -> Iterator[list[str]]:
    files = [arguments.file]
    with progress_bar(
        "Decoding", total_bytes(files), "B", shows_progress(arguments, files)
    ) as advance:
        yield from read_lines(arguments.file, arguments.encoding, advance)


def _tell_ids_from_pieces(line: str, id_by_field: Mapping[str, int]) -> bool:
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
