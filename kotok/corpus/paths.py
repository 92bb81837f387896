"""Finds the files that paths, folders and patterns name."""

import glob
import os
import reprlib
from collections.abc import Iterable
from pathlib import Path, PurePath

from kotok._util.overwriting import STANDARD_INPUT as STANDARD_INPUT
from kotok._util.own_files import is_own_file
from kotok.errors import KotokError, explain_os_errors

_SYSTEM_FILES = {"thumbs.db", "desktop.ini", "__macosx"}


class Listing:
    """What a path leads to. A file that kotok wrote is read only if it is named."""

    def __init__(self, path: Path) -> None:
        self.files: list[Path] = []
        self.folders: list[Path] = []
        self.own_files: set[Path] = set()
        if path == STANDARD_INPUT or (os.path.lexists(path) and not os.path.isdir(path)):
            self.files.append(path)
        elif os.path.isdir(path):
            self._add_folder(path, frozenset())
            if not self.files:
                raise KotokError(f"the folder {path} has no files of text; give another folder")
        else:
            matches = glob.glob(os.path.expanduser(path), recursive=True)
            for match in _in_order(map(Path, matches)):
                self._add(match, frozenset())
            self.files = list(dict.fromkeys(self.files))  # ** matches a folder and its files
        if not self.files:
            shown = str(path) if len(str(path)) < 200 else reprlib.repr(str(path))
            advice = "check the path (in Python, texts go in a list)"
            raise KotokError(f"there is no file or folder {shown!r}; {advice}")

    def _add(self, path: Path, ancestors: frozenset[Path]) -> None:
        if is_hidden(PurePath(path.name)):
            return
        if path.is_dir():
            self._add_folder(path, ancestors)
        elif is_own_file(path):
            self.own_files.add(path)
        else:
            self.files.append(path)

    def _add_folder(self, folder: Path, ancestors: frozenset[Path]) -> None:
        if folder.resolve() in ancestors:  # a symbolic link to a parent folder
            return
        self.folders.append(folder)
        with explain_os_errors(f"cannot read {folder}", "check its permissions"):
            children = _in_order(folder.iterdir())
        ancestors |= {folder.resolve()}
        for child in children:
            self._add(child, ancestors)


def _in_order(paths: Iterable[Path]) -> list[Path]:
    """Sort in the same way on every system. On Windows, `sorted(paths)` would ignore case."""
    return sorted(paths, key=lambda path: path.parts)


def corpus_files(paths: Iterable[os.PathLike[str]]) -> list[Path]:
    """Expand and check all paths at once, so that a typo does not stop the run an hour later."""
    return [file for path in paths for file in Listing(Path(path)).files]


def is_hidden(path: PurePath) -> bool:
    """Return whether this is a hidden or system file. Excel's lock files start with `~$`."""
    parts = (part for part in path.parts if part != "..")
    return any(part.startswith((".", "~$")) or part.lower() in _SYSTEM_FILES for part in parts)


def source_name(path: Path) -> str:
    return "standard input" if path == STANDARD_INPUT else str(path)


def total_bytes(paths: Iterable[Path]) -> int | None:
    """Return the size of the files, or None if any of them is a pipe."""
    total = 0
    for path in paths:
        if path == STANDARD_INPUT or not os.path.isfile(path):
            return None
        total += path.stat().st_size
    return total
