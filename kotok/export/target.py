"""What a module in `targets/` defines, as its `TARGET`."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import NamedTuple

from kotok.export.folder_options import FolderOptions
from kotok.own_tokenizer import OwnTokenizer


class Request(NamedTuple):
    """The checked arguments of `Tokenizer.export`."""

    tokenizer: OwnTokenizer
    path: Path
    options: FolderOptions
    texts: Iterable[str]
    """The caller's texts to compare the ids on."""


class Target(NamedTuple):
    """A format that `Tokenizer.export` can write."""

    make_files: Callable[[Request], dict[str, bytes]]
    """Returns the files, with the one that loaders look for last. It must first check the ids with
    `checking.compare`, on built-in texts and on `Request.texts`. That raises `NotExact`."""
    advice: Callable[[Request], str]
    """Says how to use the files. The command line prints it."""
    suffixes: tuple[str, ...] = ()
    """If empty, the path is a folder, and the keys of the files are their names. Otherwise each
    key is one of these suffixes, and is added to the path. Use `("",)` for one file at the path."""
