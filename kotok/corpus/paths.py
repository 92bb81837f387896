"""Finds the files that paths, folders and patterns name."""

import glob
import os
import reprlib
from collections.abc import Iterable, Iterator
from pathlib import Path, PurePath

from kotok.errors import KotokError, describe

STANDARD_INPUT = Path("-")

_SYSTEM_FILES = {"thumbs.db", "desktop.ini", "__macosx"}


def corpus_files(paths: Iterable[os.PathLike[str]]) -> list[Path]:
    """Expand and check all paths now, so that a typo does not show an hour later."""
    return [file for path in paths for file in _files_at(Path(path))]


def corpus_folders(paths: Iterable[os.PathLike[str]]) -> list[Path]:
    """Return the folders that are read whole: those named, and those that a pattern matches."""
    found = ([path] if os.path.exists(path) else _matches(Path(path)) for path in paths)
    return [Path(match) for matches in found for match in matches if os.path.isdir(match)]


def folder_holding(output: Path, inputs: Iterable[Path]) -> Path | None:
    """Return the folder among `inputs` from which a later run would read `output`, if any."""
    folders = filter(Path.is_dir, inputs)
    return next((f for f in folders if output.resolve().is_relative_to(f.resolve())), None)


def is_hidden(path: PurePath) -> bool:
    """Whether a system or a program left it there. Excel's lock files start with `~$`."""
    parts = (part for part in path.parts if part != "..")
    return any(part.startswith((".", "~$")) or part.lower() in _SYSTEM_FILES for part in parts)


def source_name(path: Path) -> str:
    return "standard input" if path == STANDARD_INPUT else str(path)


def total_bytes(paths: Iterable[Path]) -> int | None:
    """Return the size of the files, or None if one is a pipe."""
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
    if files := [file for match in _matches(path) for file in _matched_files(match)]:
        return list(dict.fromkeys(files))  # ** matches a folder and its files
    shown = str(path) if len(str(path)) < 200 else reprlib.repr(str(path))
    raise KotokError(
        f"there is no file or folder {shown!r}; check the path (in Python, texts go in a list)"
    )


def _matches(pattern: Path) -> list[Path]:
    return sorted(map(Path, glob.glob(os.path.expanduser(pattern), recursive=True)))


def _matched_files(match: Path) -> Iterable[Path]:
    if is_hidden(PurePath(match.name)):
        return []
    return _files_below(match, frozenset()) if match.is_dir() else [match]


def _files_below(folder: Path, ancestors: frozenset[Path]) -> Iterator[Path]:
    if folder.resolve() in ancestors:  # a link back up
        return
    try:
        children = sorted(folder.iterdir())
    except OSError as error:
        raise KotokError(
            f"cannot read {folder}: {describe(error)}; check its permissions"
        ) from None
    for child in children:
        if is_hidden(PurePath(child.name)):
            continue
        if child.is_dir():
            yield from _files_below(child, ancestors | {folder.resolve()})
        else:
            yield child
