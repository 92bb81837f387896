"""Writes a file so that readers see either all of the old content or all of the new content."""

import contextlib
import os
import shutil
from collections.abc import Iterable, Iterator
from pathlib import Path

from kotok.errors import KotokError, describe, explain_os_errors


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
            with open(path, "wb") as stream:
                stream.writelines(blocks)
        else:
            _replace(Path(os.path.realpath(path)), blocks)
    except BrokenPipeError:  # a reader such as `head` has stopped early, which is not a fault
        raise
    except OSError as error:
        raise KotokError(
            f"cannot write {path}: {describe(error)}; free some space or choose another place"
        ) from None


@contextlib.contextmanager
def temporary_folder() -> Iterator[Path]:
    """Yield a folder that is deleted afterwards, for a library that works only with files."""
    import tempfile

    with (
        explain_os_errors("cannot write a temporary file", "set TMPDIR to a larger disk"),
        tempfile.TemporaryDirectory(prefix="kotok-") as folder,
    ):
        yield Path(folder)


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
        with contextlib.suppress(OSError):
            shutil.copymode(target, temporary)
        temporary.replace(target)
    finally:
        temporary.unlink(missing_ok=True)
