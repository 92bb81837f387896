"""What a module in `targets/` defines, as its `TARGET`."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import NamedTuple

from kotok.export.folder_options import FolderOptions
from kotok.own_tokenizer import OwnTokenizer


class Request(NamedTuple):
    tokenizer: OwnTokenizer
    path: Path
    options: FolderOptions
    texts: Iterable[str]
    """The caller's texts to compare the ids on."""


class Target(NamedTuple):
    make_files: Callable[[Request], dict[str, bytes]]
    """Returns the files, the one that loaders look for last, or raises `checking.NotExact`."""
    advice: Callable[[Request], str]
    """Says how to use the files. The command line prints it."""
    suffixes: tuple[str, ...] = ()
    """With none, the path is a folder and files go by name. Otherwise each file goes by the
    suffix that is added to the path."""
