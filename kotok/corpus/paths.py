"""Finds the files that paths, folders and patterns name."""

import glob
import os
import reprlib
from collections.abc import Iterable, Iterator
from pathlib import Path, PurePath

from kotok.errors import KotokError, explain_os_errors

STANDARD_INPUT = Path("-")

_SYSTEM_FILES = {"thumbs.db", "desktop.ini", "__macosx"}


def corpus_files(paths: Iterable[os.PathLike[str]]) -> list[Path]:
    """Expand and check all paths at once, so that a typo does not stop the run an hour later."""
    return [file for path in paths for file in _files_at(Path(path))]


def corpus_folders(paths: Iterable[os.PathLike[str]]) -> list[Path]:
    """Return the folders that are read whole: those named, and those that a pattern matches."""
    expanded = ([path] if os.path.exists(path) else _expand_pattern(Path(path)) for path in paths)
    return [Path(match) for matches in expanded for match in matches if os.path.isdir(match)]


def folder_holding(output: Path, inputs: Iterable[Path]) -> Path | None:
    """Return the folder among `inputs` from which a later run would read `output`, if any."""
    for path in inputs:
        if path.is_dir() and output.resolve().is_relative_to(path.resolve()):
            return path
    return None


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


def _files_at(path: Path) -> list[Path]:
    if path == STANDARD_INPUT or (os.path.exists(path) and not path.is_dir()):
        return [path]
    if os.path.isdir(path):
        if files := list(_files_below(path, frozenset())):
            return files
        raise KotokError(f"the folder {path} has no files; give a folder of text files")
    matches = _expand_pattern(path)
    if files := [file for match in matches for file in _visible_files(match, frozenset())]:
        return list(dict.fromkeys(files))  # ** matches a folder and its files
    shown = str(path) if len(str(path)) < 200 else reprlib.repr(str(path))
    raise KotokError(
        f"there is no file or folder {shown!r}; check the path (in Python, texts go in a list)"
    )


def _expand_pattern(pattern: Path) -> list[Path]:
    return sorted(map(Path, glob.glob(os.path.expanduser(pattern), recursive=True)))


def _visible_files(path: Path, ancestors: frozenset[Path]) -> Iterable[Path]:
    if is_hidden(PurePath(path.name)):
        return []
    return _files_below(path, ancestors) if path.is_dir() else [path]


def _files_below(folder: Path, ancestors: frozenset[Path]) -> Iterator[Path]:
    if folder.resolve() in ancestors:  # a symbolic link to a parent folder
        return
    with explain_os_errors(f"cannot read {folder}", "check its permissions"):
        children = sorted(folder.iterdir())
    ancestors |= {folder.resolve()}
    for child in children:
        yield from _visible_files(child, ancestors)
