"""Downloads data sets. A file is saved only when it is complete and its checksum is right."""

import hashlib
import http.client
import urllib.error
import urllib.request
from collections.abc import Iterator
from pathlib import Path

from kotok._util.atomic_write import make_folder, write_atomically
from kotok._util.progress import progress_bar
from kotok.compare.public_data.catalog import Checksum, DataSet
from kotok.errors import KotokError, explain_os_errors

_TRIES = 3
_TIMEOUT_SECONDS = 30
_BLOCK_BYTES = 1 << 16


def fetch(data_set: DataSet, folder: Path, host: str, progress: bool) -> Iterator[Path]:
    """Yield the path of each file in `folder`. A file that is already there is only checked."""
    make_folder(folder)
    for path, expected in data_set.files.items():
        target = folder / path.rpartition("/")[2]
        if not target.exists():
            url = f"{host.rstrip('/')}/{data_set.commit}/{path}"
            write_atomically(target, _download(url, expected, progress))
        elif not _is_published_file(target, expected):
            raise KotokError(f"{target} is not the published file; move it away, and fetch again")
        yield target


def _is_published_file(path: Path, expected: Checksum) -> bool:
    with explain_os_errors(f"cannot read {path}", "move it away"):
        return path.stat().st_size == expected.size and _matches(path.read_bytes(), expected)


def _download(url: str, expected: Checksum, progress: bool) -> bytes:
    for _ in range(_TRIES):
        try:
            data = _read(url, expected.size, progress)
        except urllib.error.HTTPError as error:
            problem = f"the server answered {error.code}"
        except (OSError, http.client.HTTPException, ValueError) as error:
            problem = f"the connection failed ({getattr(error, 'reason', error)})"
        else:
            if _matches(data, expected):
                return data
            problem = "its checksum is wrong" if len(data) >= expected.size else "it was cut off"
    raise KotokError(
        f"cannot download {url}: {problem}, and nothing was saved; check the network and any "
        "proxy, or give --mirror"
    )


def _read(url: str, size: int, progress: bool) -> bytes:
    """Stop soon after `size` bytes, so that a wrong server cannot fill the memory."""
    data = bytearray()
    with (
        urllib.request.urlopen(url, timeout=_TIMEOUT_SECONDS) as response,
        progress_bar(url.rpartition("/")[2], size, "B", progress) as advance,
    ):
        while len(data) <= size and (block := response.read(_BLOCK_BYTES)):
            data += block
            advance(len(block))
    return bytes(data)


def _matches(data: bytes, expected: Checksum) -> bool:
    return hashlib.sha256(data).hexdigest() == expected.sha256
