"""Trains and measures tokenizers, and says which to use. The same as `kotok compare`."""

import sys

from kotok.cli.commands import compare
from kotok.cli.console import OneLineParser, run_command


def main() -> int:
    parser = OneLineParser(description=__doc__)
    compare.add_arguments(parser)
    arguments = parser.parse_args()
    return run_command(parser.prog, lambda: compare.run(arguments))


if __name__ == "__main__":
    sys.exit(main())
