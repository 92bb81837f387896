"""Keeps finished work on disk, so that a stopped run can resume."""

import contextlib
import hashlib
import json
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Any

from kotok._util.atomic_write import make_folder, write_atomically

# The first release put its version into each file's name. This must never change, or users lose
# their stored work. If kotok starts to give another result for a key, change that key alone.
_KEY_PREFIX = "0.1.0"


class Store:
    """A cache of results in a folder. With no folder, nothing is kept.

    A key is a JSON value, and must include everything that its result depends on.
    """

    def __init__(self, folder: Path | None) -> None:
        self._folder = folder
        if folder:
            make_folder(folder)

    def get(self, key: object) -> bytes | None:
        if self._folder:
            # zlib's checksum detects a damaged file. Its result is then computed again.
            with contextlib.suppress(OSError, zlib.error):
                return zlib.decompress((self._folder / _file_name(key)).read_bytes())
        return None

    def data(self, key: object, make: Callable[[], bytes]) -> bytes:
        """Return the stored bytes. If there are none, call `make` and store its result."""
        if (data := self.get(key)) is None:
            data = make()
            if self._folder:
                write_atomically(self._folder / _file_name(key), zlib.compress(data, 1))
        return data

    def json(self, key: object, make: Callable[[], object]) -> Any:
        """Do the same as `data`, for a result that is a JSON value."""
        if self._folder is None:
            return make()
        return json.loads(self.data(key, lambda: json.dumps(make(), ensure_ascii=False).encode()))


def _file_name(key: object) -> str:
    return digest([_KEY_PREFIX, key])


def digest(value: object) -> str:
    """Return the SHA-256 of a JSON value."""
    return hashlib.sha256(json.dumps(value).encode()).hexdigest()
