"""`kotok fetch`: downloads public data sets for `kotok compare`."""

import argparse
import shlex
from pathlib import Path

from kotok._util.arguments import check_choice
from kotok.cli.console import note, write_lines
from kotok.cli.options import add_option, add_quiet_flag
from kotok.compare.public_data.catalog import DATA_SETS
from kotok.errors import KotokError

SUMMARY = "download public gold morphemes, entities, translations and reviews for `kotok compare`"

_GITHUB = "https://raw.githubusercontent.com"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    help = f"the data sets to download (default: all, which are {', '.join(DATA_SETS)})"
    parser.add_argument("names", nargs="*", metavar="NAME", help=help)
    help = "the folder to save in; each data set gets a subfolder, as in ~/Korpora"
    add_option(parser, "-o --out", "DIR", help, type=Path, default=Path("kotok-data"))
    add_option(parser, "--mirror", "URL", "download from this address", default=_GITHUB)
    add_quiet_flag(parser)


def run(arguments: argparse.Namespace) -> None:
    from kotok.compare.public_data.download import fetch

    names = list(dict.fromkeys(map(str.lower, arguments.names))) or list(DATA_SETS)
    for name in names:
        check_choice("data set", name, DATA_SETS)
    if not arguments.mirror.startswith(("http://", "https://")):
        raise KotokError(f"--mirror is {arguments.mirror!r}; give an address like {_GITHUB}")

    compare_options: list[str] = []
    failed = []
    for name in names:
        data_set, folder = DATA_SETS[name], arguments.out / name
        note(f"{name}: by {data_set.credit}", arguments.quiet)
        try:
            paths = list(map(str, fetch(data_set, folder, arguments.mirror, not arguments.quiet)))
        except KotokError as error:
            if len(names) == 1:
                raise
            note(f"{name} failed: {error}")
            failed.append(name)
        else:
            write_lines(paths)
            compare_options.append(data_set.option)
            compare_options += [str(folder)] if data_set.option == "--tasks" else paths
    if failed:
        raise KotokError(f"could not fetch {', '.join(failed)}; run the same command to try again")
    note(f"Add to `kotok compare`: {shlex.join(compare_options)}", arguments.quiet)
