"""The one check, for every writer, that an output does not replace or join an input."""

import contextlib
import io
import os
import stat
import sys
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from kotok.errors import KotokError

STANDARD_INPUT = Path("-")


@dataclass(frozen=True)
class Input:
    """Files that a run reads."""

    role: str
    """Ends the sentence "PATH is ...", such as "part of the corpus"."""
    files: list[Path]
    folders: list[Path] = field(default_factory=list)
    """The folders that are read whole. The next run would read any new file in them."""

    def for_later(self) -> "Input":
        """Return only the files, by paths that stay right if the working directory changes."""
        folder = Path.cwd() if any(not file.is_absolute() for file in self.files) else Path()
        files = [file if file == STANDARD_INPUT else folder / file for file in self.files]
        return Input(self.role, files)


def check_outputs(outputs: Iterable[str | os.PathLike[str]], inputs: Sequence[Input]) -> None:
    """Raise if an output is an input, by any spelling or link, or is in a folder that is read."""
    for output in outputs:
        if role := _role_of(_identity(output), inputs):
            raise KotokError(f"{output} is {role}; write to another path")
        if folder := _folder_holding(output, inputs):
            raise KotokError(
                f"{output} is in {folder}, so the next run would read it as part of the corpus; "
                "write to a folder outside it"
            )


def check_standard_output(inputs: Sequence[Input]) -> None:
    """Raise if the shell sends the output to an input. With >>, the run would never end."""
    if role := _role_of(_identity(_descriptor(sys.stdout)), inputs):
        raise KotokError(
            f"standard output goes to a file that is {role}; send it to another file, "
            "outside any folder that is read"
        )


def file_behind(source: object) -> list[Path]:
    """Return the file that `source` reads, if it is an open file such as `sys.stdin`."""
    if not isinstance(source, io.IOBase):
        return []
    if source is sys.stdin:
        return [STANDARD_INPUT]
    name = getattr(source, "name", None)
    return [Path(name)] if isinstance(name, str | os.PathLike) else []


def _role_of(identity: Hashable | None, inputs: Sequence[Input]) -> str | None:
    if identity is None:
        return None
    for item in inputs:
        for file in item.files:
            if identity == _identity(_descriptor(sys.stdin) if file == STANDARD_INPUT else file):
                return item.role
    return None


def _folder_holding(output: str | os.PathLike[str], inputs: Sequence[Input]) -> Path | None:
    path = Path(os.path.realpath(output))
    places = {_identity(place) for place in (path, *path.parents)} - {None}
    folders = (folder for item in inputs for folder in item.folders)
    return next((folder for folder in folders if _identity(folder) in places), None)


def _identity(file: str | os.PathLike[str] | int | None) -> Hashable | None:
    """Return what all names of a file or a folder share. A pipe or a device has nothing to lose."""
    if file is None:
        return None
    try:
        # Making a folder also makes its parents, so new/../a.txt may yet lead to a.txt.
        status = os.stat(file if os.path.exists(file) else os.path.realpath(str(file)))
    except (OSError, ValueError):
        return None
    if not (stat.S_ISREG(status.st_mode) or stat.S_ISDIR(status.st_mode)):
        return None
    if status.st_ino:
        return status.st_dev, status.st_ino
    # Some network drives give every file the number 0.
    return file if isinstance(file, int) else os.path.normcase(os.path.realpath(file))


def _descriptor(stream: object) -> int | None:
    with contextlib.suppress(AttributeError, OSError, ValueError):  # closed, or not a real file
        return int(stream.fileno())  # type: ignore[attr-defined]
    return None
