"""Writes a file so that readers see all of the old content or all of the new."""

import contextlib
import os
import shutil
from collections.abc import Iterable, Iterator
from pathlib import Path

from kotok.errors import KotokError, describe


def check_writable(path: str | os.PathLike[str]) -> None:
    """Raise if writing to `path` is bound to fail, so that long work need not find out last."""
    if not isinstance(path, str | os.PathLike):
        raise KotokError(f"cannot write to {path!r}: it is not a path; give a file name")
    target = Path(os.path.realpath(path))
    if os.path.isdir(target) or os.fspath(path).endswith(("/", os.sep)):
        raise KotokError(f"cannot write {path}: it is a folder; give a file name, such as tok.json")
    if _is_stream(Path(path)):
        return
    if not os.path.isdir(target.parent):
        raise KotokError(
            f"cannot write {path}: there is no folder {target.parent}; create it first"
        )
    if not os.access(target.parent, os.W_OK):
        raise KotokError(
            f"cannot write {path}: {target.parent} is read-only; choose another folder"
        )


def make_folder(path: Path) -> None:
    """Make sure that `path` is a folder that can be written to."""
    try:
        path.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise KotokError(
            f"cannot make the folder {path}: {describe(error)}; choose another place"
        ) from None
    if not os.access(path, os.W_OK):
        raise KotokError(f"cannot write in {path}: it is read-only; choose another folder")


def write_atomically(path: str | os.PathLike[str], data: bytes | Iterable[bytes]) -> None:
    check_writable(path)
    blocks = [data] if isinstance(data, bytes) else data
    try:
        if _is_stream(Path(path)):
            with open(path, "wb") as stream:
                stream.writelines(blocks)
        else:
            _replace(Path(os.path.realpath(path)), blocks)
    except BrokenPipeError:  # the reader has what it wants
        raise
    except OSError as error:
        raise KotokError(
            f"cannot write {path}: {describe(error)}; free some space or choose another place"
        ) from None


@contextlib.contextmanager
def temporary_folder() -> Iterator[Path]:
    """For work that a library can only do through files."""
    import tempfile

    try:
        with tempfile.TemporaryDirectory(prefix="kotok-") as folder:
            yield Path(folder)
    except OSError as error:
        raise KotokError(
            f"cannot write a temporary file: {describe(error)}; set TMPDIR to a larger disk"
        ) from None


def _is_stream(path: Path) -> bool:
    """A pipe or a device, such as /dev/stdout, must be written to and never replaced."""
    return os.path.exists(path) and not os.path.isfile(path)


def _replace(target: Path, blocks: Iterable[bytes]) -> None:
    temporary = target.with_name(f".kotok-{os.urandom(8).hex()}.tmp")
    try:
        with temporary.open("xb") as file:
            file.writelines(blocks)
            file.flush()
            os.fsync(file.fileno())
        with contextlib.suppress(OSError):
            shutil.copymode(target, temporary)
        temporary.replace(target)
    finally:
        temporary.unlink(missing_ok=True)
