"""Writes a file so that readers see either all of the old content or all of the new content."""

import contextlib
import os
import shutil
import sys
import time
from collections.abc import Iterable, Iterator
from pathlib import Path

from kotok._util.pipes import closed_pipe_as_broken
from kotok.errors import KotokError, describe, explain_os_errors

_RETRY_SECONDS = (0.01, 0.05, 0.2, 0.5, 1.0)


def check_writable(path: str | os.PathLike[str]) -> None:
    """Raise if writing to `path` is sure to fail. Call this before long work, to fail early."""
    if not isinstance(path, str | os.PathLike):
        raise KotokError(f"cannot write to {path!r}: it is not a path; give a file name")
    target = Path(os.path.realpath(path))
    if os.path.isdir(target) or os.fspath(path).endswith(("/", os.sep)):
        raise KotokError(f"cannot write {path}: it is a folder; give a file name, such as tok.json")
    if _is_stream(Path(path)):
        return
    folder = target.parent
    if not os.path.isdir(folder):
        raise KotokError(f"cannot write {path}: there is no folder {folder}; create it first")
    if not os.access(folder, os.W_OK):
        raise KotokError(f"cannot write {path}: {folder} is read-only; choose another folder")


def make_folder(path: Path) -> None:
    """Create the folder if it is missing, and check that it is writable."""
    with explain_os_errors(f"cannot make the folder {path}", "choose another place"):
        path.mkdir(parents=True, exist_ok=True)
    if not os.access(path, os.W_OK):
        raise KotokError(f"cannot write in {path}: it is read-only; choose another folder")


def write_atomically(path: str | os.PathLike[str], data: bytes | Iterable[bytes]) -> None:
    check_writable(path)
    blocks = [data] if isinstance(data, bytes) else data
    try:
        if _is_stream(Path(path)):
            with closed_pipe_as_broken(), open(path, "wb") as stream:
                stream.writelines(blocks)
        else:
            _replace(Path(os.path.realpath(path)), blocks)
    except BrokenPipeError:  # a reader such as `head` has stopped early, which is not a fault
        raise
    except OSError as error:
        fix = "free some space or choose another place"
        if _may_be_in_use(error) and os.path.isfile(path):
            fix = "close the program that has it open, or choose another name if it is read-only"
        raise KotokError(f"cannot write {path}: {describe(error)}; {fix}") from None


def replace_file(source: Path, target: Path) -> None:
    """Rename `source` to `target`.

    Windows refuses this while either file is open. So wait a little for a reader or a virus scanner
    to close it.
    """
    for seconds in _RETRY_SECONDS:
        try:
            source.replace(target)
            return
        except OSError as error:
            if not _may_be_in_use(error):
                raise
        time.sleep(seconds)
    source.replace(target)


@contextlib.contextmanager
def temporary_folder() -> Iterator[Path]:
    """Yield a folder that is deleted afterwards, for a library that works only with files."""
    import tempfile

    with (
        explain_os_errors("cannot write a temporary file", "set TMPDIR to a larger disk"),
        tempfile.TemporaryDirectory(prefix="kotok-") as folder,
    ):
        yield Path(folder)


def _may_be_in_use(error: OSError) -> bool:
    return sys.platform == "win32" and isinstance(error, PermissionError)


def _is_stream(path: Path) -> bool:
    """Return whether `path` is a pipe or a device, such as /dev/stdout. Never replace those."""
    return os.path.exists(path) and not os.path.isfile(path)


def _replace(target: Path, blocks: Iterable[bytes]) -> None:
    temporary = target.with_name(f".kotok-{os.urandom(8).hex()}.tmp")
    try:
        with temporary.open("xb") as file:
            file.writelines(blocks)
            file.flush()
            os.fsync(file.fileno())
        if sys.platform != "win32":  # there, a read-only copy could not be deleted
            with contextlib.suppress(OSError):
                shutil.copymode(target, temporary)
        replace_file(temporary, target)
    finally:
        temporary.unlink(missing_ok=True)
