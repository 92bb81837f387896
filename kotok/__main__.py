"""Runs the command line, for `python -m kotok`."""

import sys

from kotok.cli import main

sys.exit(main())
