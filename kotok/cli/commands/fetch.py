import argparse
import shlex
from pathlib import Path

from kotok._util.arguments import check_choice
from kotok.cli.console import note, write_lines
from kotok.compare.public_data.catalog import DATA_SETS
from kotok.errors import KotokError

SUMMARY = "download public gold morphemes, entities, translations and reviews for compare"

_GITHUB = "https://raw.githubusercontent.com"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"default: {' '.join(DATA_SETS)}")
    parser.add_argument(
        "-o",
        "--out",
        type=Path,
        default=Path("kotok-data"),
        metavar="DIR",
        help="gets a folder for each name, as ~/Korpora has (default: kotok-data)",
    )
    parser.add_argument("--mirror", default=_GITHUB, metavar="URL", help=f"instead of {_GITHUB}")
    parser.add_argument("-q", "--quiet", action="store_true", help="show no progress")


def run(arguments: argparse.Namespace) -> None:
    from kotok.compare.public_data.download import fetch

    names = list(dict.fromkeys(map(str.lower, arguments.names))) or list(DATA_SETS)
    for name in names:
        check_choice("data set", name, DATA_SETS)
    if not arguments.mirror.startswith(("http://", "https://")):
        raise KotokError(f"--mirror is {arguments.mirror!r}; give an address like {_GITHUB}")

    tell = (lambda message: None) if arguments.quiet else note
    options: list[str] = []
    failed = []
    for name in names:
        credit, option, files = DATA_SETS[name]
        folder = arguments.out / name
        tell(f"{name}: by {credit}")
        try:
            paths = [str(fetch(x, folder, arguments.mirror, not arguments.quiet)) for x in files]
        except KotokError as error:
            if len(names) == 1:
                raise
            note(f"{name} failed: {error}")
            failed.append(name)
        else:
            write_lines(paths)
            options += [option, *([str(folder)] if option == "--tasks" else paths)]
    if failed:
        raise KotokError(f"could not fetch {', '.join(failed)}; the same command fetches the rest")
    tell(f"Add to `kotok compare`: {shlex.join(options)}")
