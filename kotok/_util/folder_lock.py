"""Keeps two runs from writing to one folder. The lock ends with its process, even after a kill."""

import contextlib
import os
import sys
from collections.abc import Iterator
from pathlib import Path

_LOCK_FILE = ".kotok-lock"
_ERROR_SHARING_VIOLATION = 32


@contextlib.contextmanager
def try_lock(folder: Path) -> Iterator[bool]:
    """Yield False if another run holds the folder.

    Where there can be no lock, as on some network file systems, this yields True.
    """
    with contextlib.ExitStack() as stack:
        is_free = True
        try:
            _lock(folder, stack)
        except (BlockingIOError, FileExistsError):
            is_free = False
        except OSError as error:
            is_free = getattr(error, "winerror", None) != _ERROR_SHARING_VIOLATION
        yield is_free


def _lock(folder: Path, stack: contextlib.ExitStack) -> None:
    if sys.platform == "win32":
        # Windows cannot lock a folder, but it refuses to delete a file that is open. So `unlink`
        # fails while another run holds the file, and removes one that a killed run has left.
        path = folder / _LOCK_FILE
        path.unlink(missing_ok=True)
        descriptor = os.open(path, os.O_CREAT | os.O_EXCL | os.O_WRONLY)
        stack.callback(_remove, path)
        stack.callback(os.close, descriptor)
    else:
        import fcntl

        descriptor = os.open(folder, os.O_RDONLY)
        stack.callback(os.close, descriptor)
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)


def _remove(lock_file: Path) -> None:
    with contextlib.suppress(OSError):  # the next run may hold it already
        lock_file.unlink()
